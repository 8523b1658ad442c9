// Other skies, as the search under study would have met them.
import type { Judge } from '../../fitness/judge.ts';
import type { LinearModel, Sky } from '../../fitness/linear-model.ts';
import { newtonStep, type Tangent, tangentAt } from '../../fitness/refit.ts';
import { drawSky } from '../../fitness/sky.ts';
import { lowEllSlope } from '../../likelihoods/low-ell-smooth.ts';
import { applyTo } from '../../numerics/linear-algebra.ts';
import { Random } from '../../numerics/random.ts';
import type { Subject } from './study.ts';

const tangents = new WeakMap<Judge, Tangent>();

/**
 * A sky whose own best fit is the judge's baseline. Fitting a baseline to a drawn sky comes to the same, to first order, as
 * drawing the same noise about parameters that are shifted the other way.
 */
export function drawFittedSky(judge: Judge, model: LinearModel, random: Random, change?: Float32Array): Sky {
  const { experiment, freedom, baseline } = judge;
  const tangent = tangents.get(judge) ?? tangentAt(experiment, freedom, baseline.spectra, baseline.nuisance);
  tangents.set(judge, tangent);
  const again = new Random(random.state);
  const { residual, lowEll } = drawSky(model, random, change);
  const pulls = Object.fromEntries([
    ...model.sections.map(
      ({ id, firstRow, rows }) => [id, residual.slice(firstRow, firstRow + rows)] as const,
    ),
    ...model.lowEll.map(
      ({ id, baseline: dl }, i) => [id, lowEllSlope(lowEll[i], dl).map((slope) => -slope / 2)] as const,
    ),
  ]);
  const ids = experiment.data.likelihoods.map(({ id }) => id);
  const { step } = newtonStep(
    tangent,
    { ...freedom, priorMeans: freedom.priorMeans.map(() => random.normal()) },
    new Float64Array(baseline.shifts.length),
    ids.map((id) => pulls[id]),
  );
  const back = step.map((shift) => -shift);
  const offsets = Object.fromEntries(ids.map((id, i) => [id, applyTo(tangent.slopes[i].jacobian, back)]));
  return drawSky(model, again, change, offsets);
}

/** A featureless sky, or one with a `change` in P(k). `stream` names it among the study's. */
export async function skyFor(
  subject: Subject,
  model: LinearModel,
  stream: (number | string)[],
  change?: Float32Array,
): Promise<Sky> {
  const random = Random.stream(subject.seed, ...stream);
  if (subject.cosmology !== 'best-fit') return drawSky(model, random, change);
  return drawFittedSky((await subject.appraiser()).judge, model, random, change);
}
