// The words at the top of an exported file. Some are the user's own, so none may leave its comment.
import { VERSIONS } from '../foundation/versions.ts';
import type { ExportSubject } from './subject.ts';

/** CLASS reads a line in pieces of 1024 bytes, and would take a later piece of a long comment for a setting. */
const WIDTH = 108;
const PIECES = new RegExp(`\\S.{0,${WIDTH - 1}}(?= |$)|\\S{${WIDTH}}`, 'gu');

/** Each paragraph as comment lines, whatever line breaks and control characters it holds. */
export function commentOf(paragraphs: string[], marker = '#'): string {
  return paragraphs
    .flatMap(
      (paragraph) =>
        paragraph
          .replace(/[\s\p{C}]+/gu, ' ')
          .trim()
          .match(PIECES) ?? [''],
    )
    .map((line) => `${`${marker} ${line}`.trimEnd()}\n`)
    .join('');
}

/** What the file is, then where it came from. Python reads an encoding from the first two lines, so those are ours. */
export function headerOf(
  { runName, chain, data, deltaChi2, labels }: ExportSubject,
  about: string[],
  marker = '#',
): string {
  const origin = [
    `Exported by Primordia ${VERSIONS.primordia}.`,
    `Run: ${runName}`,
    `Chain ${chain}, with delta chi2 ${deltaChi2.total.toFixed(2)} on ${data.join(', ')}.`,
  ];
  return commentOf([...about, '', ...origin, ...labels], marker);
}

/** How the spectrum goes on where no data see it. */
export const continuationOf = ({ potential }: ExportSubject): string =>
  potential
    ? 'The spectra are solved from k = 1e-5 to 1 per Mpc, and continued beyond as power laws at their mean tilts.'
    : 'The formula is evaluated at every k, also where no data see it.';
