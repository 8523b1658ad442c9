// Full-size CamSpec and unbinned plik, with synthetic covariances. Needs 5 GB of temporary space.
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { DataLibrary } from '../../src-main/datasets/library.ts';
import { chi2Of } from '../../src-main/likelihoods/chi2.ts';
import { readSpectra, temporaryFolders } from '../support/data-files.ts';
import { writeCamSpec, writePlik } from '../support/large-data.ts';
import { describeWithRealData, realData, referenceData } from '../support/real-data.ts';

const newFolder = temporaryFolders(afterAll);
const options = { timeout: 900_000 };

describeWithRealData('data of full size', () => {
  test("co-added CamSpec gives Cobaya 3.6.2's chi2, also with other foregrounds", options, async () => {
    const library = new DataLibrary(newFolder());
    await library.add(writeCamSpec(realData(), newFolder()));
    const [likelihood] = library.load('camspec').likelihoods;
    const spectra = readSpectra(referenceData('likelihoods', 'spectra', 'log_oscillation.txt'));
    expect(chi2Of(likelihood, spectra, {})).toBeCloseTo(9346.69373384, 6);
    expect(chi2Of(likelihood, spectra, { amp_217: 12, calEE: 1 })).toBeCloseTo(9346.02350549, 6);
  });

  test("unbinned plik meets clipy 0.15's ln L", options, async () => {
    const { folder, entries, lnL } = writePlik(realData(), join(newFolder(), 'bin1.clik'), {
      unbinned: true,
    });
    expect(entries).toBe(22_865);
    expect(lnL).toBeCloseTo(-15157.07239099, 6);
    const { added } = await new DataLibrary(newFolder()).add(folder);
    expect(added).toEqual([
      { id: 'plik-unbinned', selfTest: expect.stringContaining('ln L = -15157.07239 meets') },
    ]);
  });
});
