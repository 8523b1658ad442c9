// What a paper needs beside its results: whom to cite, and how to get them again.
import { bibtexOf } from '../datasets/citations.ts';
import { toText } from '../primordial/formula/print.ts';
import type { ExportedModel, ExportFormat } from './subject.ts';

export const bibtexFormat: ExportFormat = {
  id: 'bibtex',
  title: 'BibTeX',
  description: 'References for the data, the codes and the method that the run used.',
  filesOf: ({ citations }) => [{ path: 'references.bib', content: bibtexOf(citations) }],
};

const parametersOf = ({ theory, nuisance }: ExportedModel): object => ({ ...theory, nuisance });

export const manifestFormat: ExportFormat = {
  id: 'manifest',
  title: 'Manifest',
  description:
    "The result with its settings, seed, versions and the data's checksums: enough to run it again.",
  filesOf({ runName, chain, labels, formula, potential, deltaChi2, data, winner, baseline, provenance }) {
    const manifest = {
      runName,
      chain,
      labels,
      formula: toText(formula),
      prior: potential && {
        name: potential.priorName,
        formula: toText(potential.prior),
        constants: potential.constants,
      },
      deltaChi2,
      data,
      winner: parametersOf(winner),
      baseline: parametersOf(baseline),
      ...provenance,
    };
    return [{ path: 'manifest.json', content: `${JSON.stringify(manifest, null, 2)}\n` }];
  },
};
