// Every number that is reported comes from here: double precision, on the response's own nodes, with nothing compressed.
import { lastScatteringOf } from '../boltzmann/acoustic-scale.ts';
import { type CosmologicalParameter, shiftedCosmology } from '../boltzmann/derivatives.ts';
import { exactSpectra, loadExactBaseline } from '../boltzmann/exact.ts';
import { spectraOf } from '../boltzmann/response.ts';
import { type AngularSpectra, SPECTRUM_NAMES } from '../boltzmann/spectra.ts';
import { powerLawOf, type Theory } from '../boltzmann/theory.ts';
import { UserError } from '../foundation/errors.ts';
import type { Supervision } from '../foundation/progress.ts';
import { chi2Of } from '../likelihoods/chi2.ts';
import type { Nuisance } from '../likelihoods/likelihood.ts';
import { sum } from '../numerics/matrix.ts';
import { powerLawAt, type PrimordialSpectrum } from '../primordial/spectrum.ts';
import { type DeltaChi2, type Experiment, PRIORS, withTotal } from './experiment.ts';
import { type Freedom, freedomOf, newtonStep, priorPull, pullOf, type Tangent, tangentAt } from './refit.ts';

/** A spectrum set against the data. */
export interface Fit {
  /** As it was given, before any refit. */
  primordial: PrimordialSpectrum;
  /** Of the free parameters, from the theory's cosmology and the data's own nuisance values. */
  shifts: Float64Array;
  spectra: AngularSpectra;
  nuisance: Nuisance;
  /** By likelihood id. */
  chi2: Record<string, number>;
}

/** A refit stops when a step promises less than this in chi2. */
const SETTLED_CHI2 = 1e-3;
const [MOST_STEPS, MOST_HALVINGS] = [30, 3];

const totalOf = ({ chi2 }: Fit): number => sum(Object.values(chi2));

export class Judge {
  readonly experiment: Experiment;
  readonly freedom: Freedom;
  /** The featureless model, refitted if the experiment asks for that. */
  readonly baseline: Fit;
  /** Present if every spectrum is refitted. */
  readonly tangent?: Tangent;
  readonly #hasReference: boolean;

  /** `reference` is the featureless spectrum: the theory's power law, or a potential's prior. */
  constructor(experiment: Experiment, reference?: PrimordialSpectrum) {
    const powerLaw = powerLawOf(experiment.response.theory.cosmology);
    this.experiment = experiment;
    this.#hasReference = reference !== undefined;
    this.freedom = freedomOf(experiment);
    this.baseline = this.#at(
      reference ?? { scalar: (x) => powerLawAt(powerLaw, x) },
      new Float64Array(this.freedom.priorRows.columns),
    );
    if (!Number.isFinite(totalOf(this.baseline))) {
      throw new UserError(
        'The featureless model lies outside the range of a low-l likelihood. Choose a cosmology or a prior nearer to the data.',
      );
    }
    if (!experiment.refit) return;
    // The second pass takes the tangent at the best fit itself.
    for (let pass = 0; pass < 2; pass++) {
      this.tangent = tangentAt(experiment, this.freedom, this.baseline.spectra, this.baseline.nuisance);
      this.baseline = this.#settled(this.hold(this.baseline.primordial), this.tangent);
    }
    if (!experiment.refit.baselineOnly) return;
    this.tangent = undefined;
    this.baseline = this.hold(this.baseline.primordial);
  }

  /** With every parameter held where the baseline has it. */
  hold(primordial: PrimordialSpectrum): Fit {
    return this.#at(primordial, this.baseline.shifts);
  }

  /** Refitted, if the experiment asks for that. */
  fit(primordial: PrimordialSpectrum): Fit {
    return this.refitted(this.hold(primordial));
  }

  refitted(held: Fit): Fit {
    return this.tangent ? this.#settled(held, this.tangent) : held;
  }

  deltaChi2({ chi2 }: Pick<Fit, 'chi2'>, baseline: Pick<Fit, 'chi2'> = this.baseline): DeltaChi2 {
    return withTotal(Object.fromEntries(Object.keys(chi2).map((id) => [id, chi2[id] - baseline.chi2[id]])));
  }

  /** The same difference from full CLASS runs, at the parameters that the fits found. */
  async exactDeltaChi2(fit: Fit, cacheFolder: string, supervision: Supervision): Promise<DeltaChi2> {
    const { response, refit } = this.experiment;
    const [winner, featureless] = [this.modelOf(fit), this.modelOf(this.baseline)];
    // The response's own baseline is a full run of CLASS.
    let baseline = response.baseline;
    if (this.#hasReference)
      baseline = await exactSpectra(featureless.theory, featureless.primordial, supervision);
    else if (refit) baseline = await loadExactBaseline(featureless.theory, cacheFolder, supervision);
    const spectra = await exactSpectra(winner.theory, winner.primordial, supervision);
    return this.deltaChi2(
      { chi2: this.#chi2Of(spectra, fit.nuisance, fit.shifts) },
      { chi2: this.#chi2Of(baseline, this.baseline.nuisance, this.baseline.shifts) },
    );
  }

  /** What to give a Boltzmann code to get the fit's spectra. */
  modelOf({ primordial, shifts }: Pick<Fit, 'primordial' | 'shifts'>): {
    theory: Theory;
    primordial: PrimordialSpectrum;
  } {
    const { theory } = this.experiment.response;
    const { gain } = this.viewpoint(shifts);
    const { scalar, tensor } = primordial;
    return {
      theory: { ...theory, cosmology: shiftedCosmology(theory.cosmology, this.#cosmological(shifts)) },
      primordial: { scalar: (x) => gain(x) * scalar(x), tensor: tensor && ((x) => gain(x) * tensor(x)) },
    };
  }

  /**
   * The two ways in which shifted parameters act on a feature itself, which derivatives taken on a power law miss.
   * The amplitude and the tilt multiply it by `gain`; and a longer way to last scattering shows at x what lay at x - `drift`.
   */
  viewpoint(shifts: Float64Array): { gain: (x: number) => number; drift: number } {
    const { cosmology } = this.experiment.response.theory;
    const moved = this.#cosmological(shifts);
    const { lnAs = 0, ns = 0 } = moved;
    const drift = Math.log(
      lastScatteringOf(shiftedCosmology(cosmology, moved)).distance / lastScatteringOf(cosmology).distance,
    );
    return { gain: (x) => Math.exp(lnAs + ns * x), drift: this.experiment.refit ? drift : 0 };
  }

  #cosmological(shifts: Float64Array): Partial<Record<CosmologicalParameter, number>> {
    return Object.fromEntries(this.freedom.cosmological.map((name, i) => [name, shifts[i]]));
  }

  #at(primordial: PrimordialSpectrum, shifts: Float64Array): Fit {
    const { data, response, refit } = this.experiment;
    const { gain, drift } = this.viewpoint(shifts);
    // The derivatives already move the power law, so only what departs from it drifts.
    const undrift = Math.exp((response.theory.cosmology.ns - 1) * drift);
    const { scalar, tensor } = primordial;
    const spectra = spectraOf(response, {
      scalar: (x) => gain(x) * undrift * scalar(x - drift),
      tensor: tensor && ((x) => gain(x) * tensor(x)),
    });
    const { cosmological, nuisance: names } = this.freedom;
    cosmological.forEach((name, i) => {
      if (!refit || name === 'lnAs' || name === 'ns') return;
      for (const spectrum of SPECTRUM_NAMES) {
        const [power, slope] = [spectra[spectrum], refit.derivatives[name][spectrum]];
        for (let ell = 2; ell < power.length; ell++) power[ell] += shifts[i] * slope[ell];
      }
    });
    const nuisance = { ...data.nuisance };
    names.forEach((name, i) => (nuisance[name] += shifts[cosmological.length + i]));
    return { primordial, shifts, spectra, nuisance, chi2: this.#chi2Of(spectra, nuisance, shifts) };
  }

  #chi2Of(spectra: AngularSpectra, nuisance: Nuisance, shifts: Float64Array): Record<string, number> {
    const { data } = this.experiment;
    const chi2 = Object.fromEntries(data.likelihoods.map((one) => [one.id, chi2Of(one, spectra, nuisance)]));
    if (this.tangent) chi2[PRIORS] = sum(priorPull(this.freedom, shifts).map((pull) => pull ** 2));
    return chi2;
  }

  #settled(start: Fit, tangent: Tangent): Fit {
    let fit = start;
    for (let count = 0; count < MOST_STEPS && Number.isFinite(totalOf(fit)); count++) {
      const pulls = this.experiment.data.likelihoods.map((one) => pullOf(one, fit.spectra, fit.nuisance));
      const { step, gain } = newtonStep(tangent, this.freedom, fit.shifts, pulls);
      if (gain < SETTLED_CHI2) break;
      const better = this.#downhill(fit, step);
      if (!better) break;
      fit = better;
    }
    return fit;
  }

  #downhill(from: Fit, step: Float64Array): Fit | undefined {
    for (let halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
      const trial = this.#at(
        from.primordial,
        from.shifts.map((shift, i) => shift + step[i] / 2 ** halvings),
      );
      if (totalOf(trial) < totalOf(from)) return trial;
    }
    return undefined;
  }
}
