// Downloads, from a server of the test's own on the loopback interface.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CATALOGUE } from '../../src-main/datasets/catalogue.ts';
import { fetchFile, hasChecksum } from '../../src-main/datasets/download.ts';
import { DataLibrary } from '../../src-main/datasets/library.ts';
import { simAllFiles, temporaryFolders, writeFiles, zipOf } from '../support/data-files.ts';

const newFolder = temporaryFolders(afterAll);
const FILES = simAllFiles();
const ARCHIVE = zipOf(FILES);
const CHECKSUMS = Object.fromEntries(
  Object.entries(FILES).map(([name, content]) => [
    name,
    `sha256:${createHash('sha256').update(content).digest('hex')}`,
  ]),
);

async function serve(respond) {
  const requests = [];
  const server = createServer(({ url }, response) => respond(response, url, requests.push(url))).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close };
}

const archiveAt = (url) => ({ form: 'archive', url, size: ARCHIVE.length, files: CHECKSUMS });

function libraryWith(...sources) {
  const datasets = ['lowl-ee', 'lowl-tt'].map((id) => ({
    ...CATALOGUE.datasets.find((entry) => entry.id === id),
    sources,
  }));
  return new DataLibrary(newFolder(), { datasets, sets: { low: ['lowl-tt', 'lowl-ee'] } });
}

test.each([
  [
    'an archive of unstated length',
    (url) => archiveAt(url),
    (response) => response.write(ARCHIVE, () => response.end()),
  ],
  [
    'single files',
    (url) => ({ ...archiveAt(url), form: 'files' }),
    (response, path) => response.end(FILES[path.slice(1)]),
  ],
])('downloads %s with progress, once', async (_, sourceAt, respond) => {
  const { url, requests } = await serve(respond);
  const [library, fractions] = [libraryWith(sourceAt(url)), []];
  const onProgress = ({ stage, fraction }) => stage === 'Downloading lowl-ee' && fractions.push(fraction);
  const report = await library.get('lowl-ee', { onProgress });
  expect(report.added).toEqual([
    { id: 'lowl-ee', selfTest: expect.stringContaining('meets the stored check value') },
  ]);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBeGreaterThan(0.95);
  const made = requests.length;
  expect(await library.get('lowl-ee')).toEqual(report);
  expect([requests.length, readdirSync(library.folder)]).toEqual([made, ['lowl-ee']]);
});

test('tries again after a busy server, a dropped connection and a broken transfer', async () => {
  const { url, requests } = await serve((response, _, count) => {
    if (count === 1) response.writeHead(503).end();
    else if (count === 2) response.destroy();
    else if (count === 3)
      response
        .writeHead(200, { 'content-length': ARCHIVE.length })
        .write(ARCHIVE.subarray(0, 999), () => response.destroy());
    else response.end(ARCHIVE);
  });
  const library = libraryWith(archiveAt(url));
  await library.get('lowl-ee');
  expect([library.has('lowl-ee'), requests.length]).toEqual([true, 4]);
});

test('gives up on a server that falls silent', async () => {
  const { url } = await serve((response) => response.write('x'));
  await expect(fetchFile(url, join(newFolder(), 'file'), { silenceMs: 50 })).rejects.toThrow(
    'failed 4 times (the server fell silent)',
  );
});

test('passes to the next source when a file is absent or has the wrong checksum', async () => {
  const altered = zipOf(simAllFiles({ checkValue: '-56.0' }));
  const { url, requests } = await serve((response, path) =>
    path === '/gone' ? response.writeHead(404).end() : response.end(path === '/altered' ? altered : ARCHIVE),
  );
  const bad = [archiveAt(`${url}gone`), archiveAt(`${url}altered`)];
  const unlucky = libraryWith(...bad);
  await expect(unlucky.get('lowl-ee')).rejects.toThrow(
    /status 404; simall.clik\/clik\/_mdb from .* has the wrong checksum/,
  );
  expect([requests, readdirSync(unlucky.folder)]).toEqual([['/gone', '/altered'], []]);
  expect((await libraryWith(...bad, archiveAt(url)).get('lowl-ee')).added).toHaveLength(1);
});

test('fetches a shared archive once, installs what it can, and names what it could not', async () => {
  const { url, requests } = await serve((response) => response.end(ARCHIVE));
  const library = libraryWith(archiveAt(url));
  await expect(library.get('low')).rejects.toThrow(/Could not download lowl-tt: .* Installed: lowl-ee/);
  expect([library.has('lowl-ee'), library.has('low'), requests.length]).toEqual([true, false, 1]);
});

test('does not retry a host that cannot be reached', async () => {
  const { url, close } = await serve(() => {});
  await close();
  await expect(libraryWith(archiveAt(url)).get('low')).rejects.toThrow(
    /lowl-tt, lowl-ee: 127.0.0.1:\d+ cannot be reached \(ECONNREFUSED\)\. Check/,
  );
});

test('stops in mid-transfer when asked, and leaves nothing', async () => {
  const { url } = await serve((response) => response.write(ARCHIVE.subarray(0, 999)));
  const [library, controller] = [libraryWith(archiveAt(url)), new AbortController()];
  await expect(
    library.get('lowl-ee', { signal: controller.signal, onProgress: () => controller.abort() }),
  ).rejects.toThrow('aborted');
  expect(readdirSync(library.folder)).toEqual([]);
});

test.each(['git-blob:ce013625030ba8dba906f756967f9e9ca394464a', 'md5:b1946ac92492d2347c6235b4d2611184'])(
  'knows the checksum %s',
  async (checksum) => {
    const folder = writeFiles(newFolder(), { right: 'hello\n', wrong: 'hello' });
    expect([
      await hasChecksum(join(folder, 'right'), checksum),
      await hasChecksum(join(folder, 'wrong'), checksum),
    ]).toEqual([true, false]);
  },
);
