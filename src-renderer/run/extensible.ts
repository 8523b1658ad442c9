import type { RunSummary } from '../../src-main/workbench/api.ts';

/** The settings that can be raised after a run has begun. */
export const EXTENSIBLE: Partial<Record<RunSummary['kind'], string[]>> = {
  search: ['generations', 'chains'],
  significance: ['nulls'],
};
