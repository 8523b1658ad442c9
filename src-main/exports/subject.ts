import type { Posterior } from '../analysis/studies/posterior.ts';
import type { AngularSpectra } from '../boltzmann/spectra.ts';
import type { Theory } from '../boltzmann/theory.ts';
import type { Nuisance } from '../likelihoods/likelihood.ts';
import type { View } from '../presentation/view.ts';
import type { Formula } from '../primordial/formula/formula.ts';
import type { Potential } from '../primordial/inflation/potential.ts';
import type { PrimordialSpectrum } from '../primordial/spectrum.ts';

/** One model, ready to leave: with the cosmology refitted, all of it is at the refitted parameters. */
export interface ExportedModel {
  theory: Theory;
  nuisance: Nuisance;
  primordial: PrimordialSpectrum;
  spectra: AngularSpectra;
}

/** A chain's winner, and all that an export may say about it. */
export interface ExportSubject {
  /** The user's own text. */
  runName: string;
  chain: number;
  /** What every file with room for words must say: "simulated", the p-value or its lack. */
  labels: string[];
  /** F(x) in P0(k) |1 + F(x)|, with P0 from `winner.theory`; or alpha GA(x) of a potential. */
  formula: Formula;
  /** The same, with each gene's real numbers as named variables, for a sampler to vary. */
  parametric: { formula: Formula; parameters: { name: string; value: number; low: number; high: number }[] };
  potential?: Potential;
  winner: ExportedModel;
  /** What its delta chi2 is measured against. */
  baseline: ExportedModel;
  deltaChi2: Record<string, number>;
  /** Likelihood ids. */
  data: string[];
  /** Keys for `bibtexOf`. */
  citations: string[];
  /** Enough to run it again: resolved settings with the seed, versions, and the data's checksums. */
  provenance: Record<string, unknown>;
  /** From the chain's latest evidence study. */
  posterior?: Posterior;
  /** The run's view, then its ablation's and its studies'. Computed on first call. */
  views(): View[];
}

export interface ExportFile {
  /** Relative, with forward slashes. */
  path: string;
  content: string | Uint8Array;
}

export interface ExportFormat {
  id: string;
  title: string;
  description: string;
  /** If not, it is left out of "all", and `filesOf` throws a UserError that says why. */
  isAvailable?(subject: ExportSubject): boolean;
  filesOf(subject: ExportSubject): ExportFile[] | Promise<ExportFile[]>;
}
