// CamSpec and plik in their published formats and sizes, with invented covariances in place of those not at hand.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readStoredCheck } from '../../src-main/likelihoods/readers/clik.ts';
import { PLIK_PARAMETERS } from '../../src-main/likelihoods/readers/plik-model.ts';
import { readPlikEntries } from '../../src-main/likelihoods/readers/plik.ts';
import { Source } from '../../src-main/likelihoods/readers/source.ts';
import { dot, tabulate } from '../../src-main/numerics/matrix.ts';
import { Random } from '../../src-main/numerics/random.ts';
import { fitsOf, linkTree, writeFiles, writeMatrix } from './data-files.ts';

export const PLIK_FOLDER = 'planck2018_plik_incomplete/plik_rd12_HM_v22b_TTTEEE.clik';
export const CAMSPEC_FOLDER = 'camspec_npipe_incomplete/CamSpec_NPIPE';

/** A row of a dense positive matrix, which joins neighbours, entries at one multipole, and everything weakly. */
function denseRows(scale, multipole) {
  const wave = scale.map((_, i) => 0.02 * Math.cos(i / 7));
  return (i) =>
    tabulate(scale.length, (j) => {
      const near = i === j ? 1 : Math.abs(i - j) === 1 ? 0.2 : 0;
      return scale[i] * scale[j] * (near + (multipole[i] === multipole[j] ? 0.3 : 0) + wave[i] * wave[j]);
    });
}

export function writeCamSpec(dataFolder, folder) {
  linkTree(join(dataFolder, CAMSPEC_FOLDER), folder);
  const ranges = [
    [30, 1400],
    [30, 2000],
    [500, 2500],
    [500, 2500],
    [30, 2000],
    [30, 2000],
  ];
  const entries = ranges.flatMap(([first, last], spectrum) =>
    Array.from({ length: last - first + 1 }, (_, i) => ({ spectrum, ell: first + i })),
  );
  const sigma = Float64Array.from(entries, ({ spectrum, ell }) =>
    spectrum < 4 ? 30 + 1500 * Math.exp(-ell / 300) : 1 + ell / 60,
  );
  const rowAt = denseRows(
    sigma,
    entries.map(({ ell }) => ell),
  );
  writeMatrix(
    join(folder, 'like_NPIPE_12.6_unified_cov.bin'),
    sigma.length,
    (i) => new Float32Array(rowAt(i)),
  );
  return folder;
}

const [FIRST_ELL, MULTIPOLES, PAIRS] = [30, 2479, 36];

/** Gives each multipole of the binned folder's ranges a bin of its own, and noisy data about the model. */
function unbin(folder, modelOf) {
  const { entries, bins } = readPlikEntries(new Source(), folder);
  const mask = new Float64Array(MULTIPOLES * PAIRS);
  const mark = (values, { bin, i, j }, value) =>
    (values[bin * PAIRS + 6 * i + j] = values[bin * PAIRS + 6 * j + i] = value);
  for (const { bin, i, j } of entries) {
    bins[bin].weights.forEach((_, k) => mark(mask, { bin: bins[bin].firstEll - FIRST_ELL + k, i, j }, 1));
  }
  const lkl = join(folder, 'clik', 'lkl_0');
  const edges = fitsOf(
    tabulate(3 * MULTIPOLES, (i) => i),
    { integers: true },
  );
  writeFiles(lkl, {
    _mdb: readFileSync(join(lkl, '_mdb'), 'utf8').replace('nbins int 645', `nbins int ${3 * MULTIPOLES}`),
    bin_lmin: edges,
    bin_lmax: edges,
    bin_ws: fitsOf(tabulate(3 * MULTIPOLES, () => 1)),
    wq: fitsOf(tabulate(MULTIPOLES, () => 1)),
    criterion_gauss_mask: fitsOf(mask, { integers: true }),
    Rq_hat: fitsOf(mask),
  });
  const [unbinned, random, measured] = [
    readPlikEntries(new Source(), folder),
    Random.stream('bin1'),
    mask.map(() => 0),
  ];
  const [model, sigma] = [modelOf(unbinned), sigmasOf(unbinned)];
  unbinned.entries.forEach((entry, n) => mark(measured, entry, model[n] + sigma[n] * random.normal()));
  writeFiles(lkl, { Rq_hat: fitsOf(measured) });
}

/** In C_l, of about Planck's size. */
const sigmasOf = ({ entries, bins }) =>
  Float64Array.from(entries, ({ bin, j }) => {
    const { firstEll: ell, weights } = bins[bin];
    const dl = j < 3 ? 50 + 1000 * Math.exp(-ell / 400) : 5 + ell / 40;
    return (2 * Math.PI * dl) / (ell * ell * Math.sqrt(weights.length));
  });

/** The check value that is stored is the plain sum over all entries, with no co-adding. */
export function writePlik(dataFolder, folder, { unbinned = false } = {}) {
  linkTree(join(dataFolder, PLIK_FOLDER), folder);
  const { spectra, nuisance } = readStoredCheck(new Source(), folder, PLIK_PARAMETERS);
  const modelOf = ({ predict }) => predict(nuisance, spectra);
  if (unbinned) unbin(folder, modelOf);
  const plik = readPlikEntries(new Source(), folder);
  const residual = modelOf(plik).map((model, i) => plik.data[i] - model);
  const precisionRow = denseRows(
    sigmasOf(plik).map((sigma) => 1 / sigma),
    plik.entries.map(({ bin }) => bin),
  );
  let chi2 = 0;
  const summedRow = (i) => {
    const row = precisionRow(i);
    chi2 += residual[i] * dot(row, residual);
    return row;
  };
  writeMatrix(join(folder, 'clik', 'lkl_0', 'criterion_gauss_mat'), residual.length, summedRow, {
    fits: true,
  });
  writeFiles(folder, {
    'clik/_mdb': `n_lkl_object int 1\ncheck_value float ${(-chi2 / 2).toPrecision(10)}\n`,
  });
  return { folder, entries: residual.length, lnL: -chi2 / 2, precisionRow };
}
