// Plain data with typed arrays, as CBOR (RFC 8949 and 8746) followed by a CRC-32 of it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { Encoder } from 'cbor-x/index-no-eval';
import { writeWhole } from './whole-file.ts';

const CRC_BYTES = 4;
const codec = (): Encoder => new Encoder({ useRecords: false, variableMapSize: true });

export const pack = (value: unknown): Buffer => codec().encode(value);
export const unpack = <T>(bytes: Uint8Array): T => codec().decode(bytes) as T;

/** SHA-256 of plain data, typed arrays included. */
export function digestOf(value: unknown): string {
  return createHash('sha256').update(pack(value)).digest('hex');
}

export function writePacked(path: string, value: unknown): void {
  const body = pack(value);
  const checksum = Buffer.alloc(CRC_BYTES);
  checksum.writeUInt32LE(crc32(body));
  writeWhole(path, Buffer.concat([body, checksum]));
}

/** Returns undefined if the file is damaged. */
export function readPacked<T>(path: string): T | undefined {
  const bytes = readFileSync(path);
  const end = bytes.length - CRC_BYTES;
  if (end <= 0 || crc32(bytes.subarray(0, end)) !== bytes.readUInt32LE(end)) return undefined;
  return unpack<T>(bytes.subarray(0, end));
}
