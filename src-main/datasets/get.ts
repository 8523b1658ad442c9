// Downloads published data, trying each source of the catalogue in turn.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../foundation/errors.ts';
import type { Supervision } from '../foundation/progress.ts';
import { installFinds, survey } from './add.ts';
import { unpackArchive } from './archive.ts';
import type { DownloadSource } from './catalogue.ts';
import { fetchFile, hasChecksum, UnreachableHost } from './download.ts';
import type { DataLibrary } from './library.ts';
import { withScratch } from './scratch.ts';
import { fetchWheel } from './wheel.ts';

/** One "data get". An archive that holds several sets is fetched once, and a host that is down is tried once. */
class Downloads {
  readonly #scratch: string;
  readonly #supervision: Supervision;
  readonly #fetched = new Map<string, Promise<string>>();
  readonly #unreachable = new Map<string, UnreachableHost>();

  constructor(scratch: string, supervision: Supervision) {
    this.#scratch = scratch;
    this.#supervision = supervision;
  }

  /** The folder that holds the source's files, each with its checksum verified. */
  async verified(id: string, source: DownloadSource): Promise<string> {
    const key = source.form === 'files' ? `${id} ${source.url}` : (source.url ?? source.form);
    const fetched =
      this.#fetched.get(key) ?? this.#fetch(id, source, join(this.#scratch, String(this.#fetched.size)));
    this.#fetched.set(key, fetched);
    const folder = await fetched;
    const paths = (await readdir(folder, { recursive: true })).map((path) => join(folder, path));
    for (const [name, checksum] of Object.entries(source.files)) {
      const path = paths.find((candidate) => candidate.endsWith(join('/', name)));
      if (!path || !(await hasChecksum(path, checksum))) {
        throw new UserError(
          `${name} from ${source.url ?? source.form} ${path ? 'has the wrong checksum' : 'is missing'}`,
        );
      }
    }
    return folder;
  }

  async #fetch(id: string, source: DownloadSource, folder: string): Promise<string> {
    const { url = '', form, files, size } = source;
    const report = (fraction: number): void =>
      this.#supervision.onProgress?.({ stage: `Downloading ${id}`, fraction: Math.min(fraction, 1) });
    if (form === 'wheel') await fetchWheel(this.#scratch, folder, this.#supervision);
    if (form === 'archive') {
      const archive = join(`${folder}.download`, id);
      await this.#file(url, archive, (received, total = size) => report(received / total));
      await unpackArchive(archive, folder, this.#supervision).catch((error: unknown) => {
        throw error instanceof UserError ? new UserError(error.message.replace(archive, () => url)) : error;
      });
    }
    if (form === 'files') {
      let [before, current] = [0, 0];
      for (const name of Object.keys(files)) {
        await this.#file(url + name, join(folder, name), (received) =>
          report((before + (current = received)) / size),
        );
        before += current;
      }
    }
    return folder;
  }

  async #file(
    url: string,
    target: string,
    onBytes: (received: number, total?: number) => void,
  ): Promise<void> {
    const { host } = new URL(url);
    const known = this.#unreachable.get(host);
    if (known) throw known;
    try {
      await fetchFile(url, target, { signal: this.#supervision.signal, onBytes });
    } catch (error) {
      if (error instanceof UnreachableHost) this.#unreachable.set(host, error);
      throw error;
    }
  }
}

/** Why each source failed, or undefined once one has served. */
async function obtain(
  library: DataLibrary,
  downloads: Downloads,
  id: string,
  supervision: Supervision,
): Promise<string[] | undefined> {
  const reasons: string[] = [];
  for (const source of library.entryOf(id)?.sources ?? []) {
    try {
      const finds = survey(await downloads.verified(id, source)).finds.filter((find) => find.id === id);
      const { added, left } = await installFinds(library, finds, supervision);
      if (added.length > 0) return undefined;
      reasons.push(left[0]?.reason ?? `${source.url ?? source.form} does not hold ${id}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      reasons.push(error.message);
    }
  }
  return reasons.length > 0 ? reasons : [`no source of ${id} is known`];
}

/** Installs all that it can, then fails if any could not be had. */
export async function download(library: DataLibrary, ids: string[], supervision: Supervision): Promise<void> {
  const failures = new Map<string, string[]>();
  await withScratch(library.folder, async (scratch) => {
    const downloads = new Downloads(scratch, supervision);
    for (const id of ids) {
      const reasons = await obtain(library, downloads, id, supervision);
      if (reasons) failures.set(id, reasons);
    }
  });
  if (failures.size === 0) return;
  const reasons = new Set([...failures.values()].flat().map((reason) => reason.replace(/\.$/, '')));
  const installed = ids.filter((id) => !failures.has(id));
  throw new UserError(
    `Could not download ${[...failures.keys()].join(', ')}: ${[...reasons].join('; ')}. ` +
      (installed.length > 0 ? `Installed: ${installed.join(', ')}. ` : '') +
      'Check the network, or fetch the files elsewhere and give them to "primordia data add".',
  );
}
