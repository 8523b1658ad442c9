// The page's own files, for the desktop window and for a browser alike.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { rendererFolder } from '../foundation/installation.ts';

const CONTENT_POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  // A figure is saved as PNG by way of an image of its SVG.
  "img-src 'self' blob:",
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
].join('; ');

const SAFE_HEADERS = {
  'Content-Security-Policy': CONTENT_POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

export interface Answer {
  status: number;
  headers: Record<string, string>;
  body: string | Uint8Array<ArrayBuffer>;
}

export const answerOf = (status: number, type: string, body: Answer['body']): Answer => ({
  status,
  headers: { ...SAFE_HEADERS, 'Content-Type': type },
  body,
});

export async function pageFile(pathname: string): Promise<Answer> {
  const name = pathname === '/' ? 'index.html' : /^\/(assets\/\w[\w.-]*)$/.exec(pathname)?.[1];
  const type = name && TYPES[extname(name)];
  const body = type && (await readFile(join(rendererFolder, name)).catch(() => undefined));
  return body ? answerOf(200, type, body) : answerOf(404, 'text/plain', 'Not found');
}
