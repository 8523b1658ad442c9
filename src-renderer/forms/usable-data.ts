import type { DatasetState } from '../../src-main/datasets/dataset.ts';

export const PLANCK_2018 = { id: 'planck2018', members: ['plik-lite', 'lowl-tt', 'lowl-ee', 'lensing'] };

/** Band powers for figures, with no likelihood to search. */
const PLOTS_ONLY = 'planck-spectra';

export const isSearchable = ({ id, state }: DatasetState): boolean =>
  state === 'installed' && id !== PLOTS_ONLY;

/** Published data for a first search: as much of Planck 2018 as is here, or else any one set. */
export function usableData(datasets: DatasetState[]): string[] | undefined {
  const installed = datasets.filter((set) => isSearchable(set) && !set.caveat).map(({ id }) => id);
  const planck = PLANCK_2018.members.filter((id) => installed.includes(id));
  if (planck.length === PLANCK_2018.members.length) return [PLANCK_2018.id];
  return installed.length === 0 ? undefined : planck.length > 0 ? planck : installed.slice(0, 1);
}
