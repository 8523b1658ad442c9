import { expect, test } from 'vitest';
import { combined, evidence } from '../../src-main/analysis/studies/evidence.ts';
import { parametersOf } from '../../src-main/analysis/studies/posterior.ts';
import { quadratureOf } from '../support/quadrature.ts';
import { appraiserFor, grammarOf, simulatedJudge, spaceFor } from '../support/sky.ts';

test('a weak planted gene has the evidence and the mean that direct quadrature gives', async () => {
  const judge = await simulatedJudge({
    feature: (x) => 0.025 * Math.sin(12 * (x + 0.5)) * Math.exp(-((1.5 * (x + 0.5)) ** 2)),
    refit: true,
  });
  const grammar = grammarOf(['sin8'], 1, { amplitude: [-1, 1], sharpness: [0.8, 3], centre: [-2, 1] });
  const space = spaceFor(judge, grammar);
  const subject = {
    seed: 1,
    winners: [{ chain: 0, deltaChi2: { total: -1 }, genome: Float32Array.of(0.02, 0, 0.4, -0.5) }],
    space: async () => space,
    marginalised: async () => ({ appraiser: appraiserFor(judge, grammar), space }),
    checkpoint() {},
  };
  const options = { steps: 16 };
  const trials = await Promise.all([0, 1].map((index) => evidence.trial(index, options, subject)));
  const { findings } = await evidence.report(new Map(trials.entries()), options, subject);
  const direct = quadratureOf(space, { lnC: 0.07, u: 0.05 });
  expect(Math.abs(findings.lnZ - direct.lnZ)).toBeLessThan(0.15);
  const { mean, sigma } = findings.parameters[2];
  expect(Math.abs(mean - direct.centre)).toBeLessThan(0.15 * sigma);
});

test('repeats are averaged in Z, even where Z itself would overflow', () => {
  const { lnZ, error, shares } = combined([1000, 1000 + Math.log(3)]);
  expect([lnZ, error, ...shares]).toEqual(
    [1000 + Math.log(2), Math.log(3) / 2, 0.5, 1.5].map((value) => expect.closeTo(value, 9)),
  );
});

test('only the numbers that a shape depends on are sampled, and a phase over one turn', () => {
  const parameters = parametersOf(
    grammarOf(['bump', 'log-wave'], 2),
    Float32Array.of(1, 0, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1),
    [1, 3],
  );
  expect(parameters.map(({ name }) => name)).toEqual(['A_1', 'lnC_1', 'D_1', 'A_3', 'lnw_3', 'phase_3']);
  expect(parameters.at(-1)).toMatchObject({ low: -Math.PI, high: Math.PI, position: 11 });
});
