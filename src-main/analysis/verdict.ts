import { parameterValuesOf } from '../boltzmann/derivatives.ts';
import type { Fit, Judge } from '../fitness/judge.ts';
import { marginalErrors } from '../fitness/refit.ts';
import { predictionOf } from '../likelihoods/chi2.ts';
import { covarianceOfBands, whitenResidual } from '../likelihoods/covariance.ts';
import type { Covariance, GaussianLikelihood } from '../likelihoods/likelihood.ts';
import { dot } from '../numerics/matrix.ts';
import type { PrimordialSpectrum } from '../primordial/spectrum.ts';
import type { ParameterShift, Verdict } from './winner.ts';

interface Block {
  heading: string;
  positions: number[];
  covariance: Covariance;
}

const blocksByLikelihood = new WeakMap<GaussianLikelihood, Block[]>();

/** The bands of each spectrum, if there are several. */
function blocksOf(likelihood: GaussianLikelihood): Block[] {
  const known = blocksByLikelihood.get(likelihood);
  if (known) return known;
  const { bands, label } = likelihood;
  const measured = [...bands.keys()].filter((band) => bands[band].windows.length > 0);
  const groups = Map.groupBy(measured, (band) => bands[band].spectrum);
  const stem = label.replace(/\s*\b(TT|TE|EE)+\b/, '');
  const blocks = [...(groups.size > 1 ? groups : [])].map(([spectrum, positions]) => ({
    heading: `${stem} ${spectrum.toUpperCase()} alone`,
    positions,
    covariance: covarianceOfBands(likelihood, positions),
  }));
  blocksByLikelihood.set(likelihood, blocks);
  return blocks;
}

function breakdownOf({ experiment, baseline }: Judge, fit: Fit): Record<string, number> {
  const entries = experiment.data.likelihoods.flatMap((likelihood) => {
    if (likelihood.kind !== 'gaussian') return [];
    const models = [fit, baseline].map(({ spectra, nuisance }) =>
      predictionOf(likelihood, spectra, nuisance),
    );
    return blocksOf(likelihood).map((block) => {
      const [after, before] = models.map((model) =>
        whitenResidual(
          block,
          Float64Array.from(block.positions, (band) => likelihood.data[band] - model[band]),
        ),
      );
      return [block.heading, dot(after, after) - dot(before, before)];
    });
  });
  return Object.fromEntries(entries);
}

function shiftsOf({ experiment, freedom, baseline, tangent }: Judge, fit: Fit): ParameterShift[] | undefined {
  if (!tangent) return undefined;
  const start: Record<string, number> = {
    ...parameterValuesOf(experiment.response.theory.cosmology),
    ...experiment.data.nuisance,
  };
  const errors = marginalErrors(tangent);
  return [...freedom.cosmological, ...freedom.nuisance].map((name, i) => ({
    name,
    value: start[name] + baseline.shifts[i],
    sigma: errors[i],
    shift: (fit.shifts[i] - baseline.shifts[i]) / errors[i],
  }));
}

export function verdictOn(judge: Judge, primordial: PrimordialSpectrum): { fit: Fit; verdict: Verdict } {
  const held = judge.hold(primordial);
  const fit = judge.refitted(held);
  const verdict: Verdict = { deltaChi2: judge.deltaChi2(fit), breakdown: breakdownOf(judge, fit) };
  if (judge.tangent)
    Object.assign(verdict, { fixedDeltaChi2: judge.deltaChi2(held), shifts: shiftsOf(judge, fit) });
  return { fit, verdict };
}
