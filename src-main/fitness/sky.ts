import { drawLowEll } from '../likelihoods/mock.ts';
import { multiplyInto } from '../numerics/linear-algebra.ts';
import { asRow, singleZeros } from '../numerics/matrix.ts';
import type { Random } from '../numerics/random.ts';
import type { LinearModel, Sky } from './linear-model.ts';

/**
 * A sky drawn about the baseline, or about the baseline with a `change` in P(k). Nothing is rebuilt for it:
 * whitened Gaussian residuals are standard normal.
 */
export function drawSky(
  model: LinearModel,
  random: Random,
  change: Float32Array = new Float32Array(model.gaussian.columns),
): Sky {
  const [signal, compressedSignal] = [model.gaussian, model.compressed].map(
    (rows) => multiplyInto(singleZeros(1, rows.rows), asRow(change), rows, { transposeB: true }).values,
  );
  const residual = new Float64Array(model.gaussian.rows);
  for (const { firstRow, rows } of model.sections) {
    for (let row = firstRow; row < firstRow + rows; row++) residual[row] = signal[row] + random.normal();
  }
  const lowEll = model.lowEll.map(({ baseline, sigma, firstRow }, i) => {
    const power = baseline.map((value, row) => value + sigma[row] * compressedSignal[firstRow + row]);
    return drawLowEll(model.sky.lowEll[i], power, random);
  });
  return { residual, lowEll };
}
