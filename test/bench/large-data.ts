// Times the preparation of full-size CamSpec and unbinned plik, each in a process of its own. It writes 5 GB of
// synthetic files, so it runs only when asked:  PRIMORDIA_TEST_DATA=... node test/bench/large-data.ts FOLDER
// PRIMORDIA_BENCH_RUNTIME may name another runtime for the timed processes, such as Electron.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DataLibrary } from '../../src-main/datasets/library.ts';
import { selectData } from '../../src-main/datasets/selection.ts';
import { whitenBands } from '../../src-main/likelihoods/covariance.ts';
import { zeros } from '../../src-main/numerics/matrix.ts';
import { writeCamSpec, writePlik } from '../support/large-data.ts';

const [folder, id, step] = process.argv.slice(2);
const published = process.env.PRIMORDIA_TEST_DATA;

const STEPS = {
  prepare: (library) => library.add(join(folder, id)),
  load: (library) => selectData(library, id),
  'load and whiten 900 columns': (library) => {
    const [likelihood] = selectData(library, id).likelihoods;
    const columns = zeros(likelihood.bands.length, 900);
    columns.values.fill(1);
    whitenBands(likelihood, columns);
  },
  'load and cut to l <= 2000': (library) => selectData(library, id, { ellRange: [2, 2000] }),
};

if (!folder || !published) {
  console.log('Large data: skipped. Set PRIMORDIA_TEST_DATA, and name a folder with 6 GB free.');
} else if (step) {
  await STEPS[step](new DataLibrary(join(folder, 'library')));
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const [cpu, wall] = [(userCPUTime + systemCPUTime) / 1e6, process.uptime()].map((seconds) =>
    seconds.toFixed(1),
  );
  console.log(`${id}, ${step}: ${cpu} s of CPU, ${wall} s in all, ${((maxRSS * 1024) / 1e9).toFixed(2)} GB`);
} else {
  const writers = {
    camspec: (path) => writeCamSpec(published, path),
    'plik-unbinned': (path) => writePlik(published, path, { unbinned: true }),
  };
  for (const [name, write] of Object.entries(writers)) {
    if (!existsSync(join(folder, name))) write(join(folder, name));
    for (const timed of Object.keys(STEPS)) {
      execFileSync(
        process.env.PRIMORDIA_BENCH_RUNTIME ?? process.execPath,
        [import.meta.filename, folder, name, timed],
        {
          stdio: 'inherit',
          env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
        },
      );
    }
  }
}
