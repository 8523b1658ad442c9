// Fetches one file, and checks files against their checksums.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import pRetry from 'p-retry';
import { messageOf, UserError } from '../foundation/errors.ts';
import { ARCHIVE_LIMITS, isWriteFailure } from './archive.ts';
import { cannotWrite } from './library.ts';

/** No connection could be made, so trying again, or another file on that host, would only waste the user's time. */
export class UnreachableHost extends UserError {}

const NO_CONNECTION = [
  'ENOTFOUND',
  'EAI_AGAIN',
  'ECONNREFUSED',
  'ENETUNREACH',
  'EHOSTUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
  'ETIMEDOUT',
];
const RETRIES = { retries: 3, minTimeout: 250 };

export interface FetchOptions {
  signal?: AbortSignal;
  /** `total` is absent if the server does not say, as Planck's archive does not. */
  onBytes?: (received: number, total?: number) => void;
  /** How long the server may be silent before the attempt is given up. */
  silenceMs?: number;
}

async function attempt(
  url: string,
  target: string,
  { signal, onBytes, silenceMs = 60_000 }: FetchOptions,
): Promise<void> {
  const silence = new AbortController();
  const timer = setTimeout(() => silence.abort(new Error('the server fell silent')), silenceMs);
  try {
    const response = await fetch(url, {
      signal: AbortSignal.any([silence.signal, ...(signal ? [signal] : [])]),
    }).catch((error: Error) => {
      const code = (error.cause as NodeJS.ErrnoException | undefined)?.code ?? '';
      throw NO_CONNECTION.includes(code)
        ? new UnreachableHost(`${new URL(url).host} cannot be reached (${code})`)
        : error;
    });
    const { ok, status, body, headers } = response;
    if (!ok || !body) {
      await body?.cancel();
      const isPassing = status >= 500 || status === 408 || status === 429;
      throw isPassing
        ? new Error(`status ${status}`)
        : new UserError(`${url} answered with status ${status}`);
    }
    const total = headers.has('content-encoding')
      ? undefined
      : Number(headers.get('content-length')) || undefined;
    let received = 0;
    async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
      for await (const chunk of chunks) {
        timer.refresh();
        received += chunk.length;
        if ((total ?? received) > ARCHIVE_LIMITS.bytes)
          throw new UserError(`${url} is far larger than it should be`);
        onBytes?.(received, total);
        yield chunk;
      }
    }
    await pipeline(counted(body), createWriteStream(target));
  } finally {
    clearTimeout(timer);
  }
}

/** Starts again after a broken transfer or a passing fault of the server. Planck's archive cannot resume one. */
export async function fetchFile(url: string, target: string, options: FetchOptions = {}): Promise<void> {
  try {
    await mkdir(dirname(target), { recursive: true });
    await pRetry(
      // p-retry takes a TypeError for a bug, but that is how fetch reports a broken connection.
      () =>
        attempt(url, target, options).catch((error: Error) =>
          Promise.reject(error instanceof TypeError ? new Error(messageOf(error.cause ?? error)) : error),
        ),
      {
        ...RETRIES,
        signal: options.signal,
        shouldRetry: ({ error }) => !(error instanceof UserError || isWriteFailure(error)),
      },
    );
  } catch (error) {
    options.signal?.throwIfAborted();
    if (error instanceof UserError) throw error;
    if (isWriteFailure(error)) throw cannotWrite(dirname(target), error);
    throw new UserError(`${url} failed ${RETRIES.retries + 1} times (${messageOf(error)})`);
  }
}

/** The checksum is "sha256:...", "md5:..." or "git-blob:...": whichever is published for the file. */
export async function hasChecksum(path: string, checksum: string): Promise<boolean> {
  const [kind, expected] = checksum.split(':');
  const hash =
    kind === 'git-blob' ? createHash('sha1').update(`blob ${(await stat(path)).size}\0`) : createHash(kind);
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex') === expected;
}
