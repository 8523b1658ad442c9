import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type EvidenceTrial, posteriorOf } from '../../analysis/studies/evidence.ts';
import { METHOD_CITATIONS } from '../../datasets/citations.ts';
import { EXPORT_FORMATS, RUN_FORMAT } from '../../exports/formats.ts';
import type { ExportedModel, ExportFile, ExportFormat, ExportSubject } from '../../exports/subject.ts';
import type { Fit } from '../../fitness/judge.ts';
import { messageOf, UserError } from '../../foundation/errors.ts';
import { writeWhole } from '../../foundation/whole-file.ts';
import { formulaOfGenome } from '../../primordial/grammar.ts';
import type { Replies } from '../api.ts';
import type { Request } from '../requests.ts';
import { isCurrent, labelsOf } from '../summaries.ts';
import type { Desk } from './desk.ts';
import { appraiserOf, targetOf } from './physics.ts';
import { runFileOf } from './sharing.ts';
import { searchOf, storeOf, winnerOf } from './stored.ts';
import { viewStudy } from './studies.ts';
import { ablate, viewSearch } from './views.ts';

/** The formats that draw on the run's views, which take a second or two to make. */
const ILLUSTRATED = ['table', 'figures', 'report'];

function formatsNamed(ids: string[]): ExportFormat[] {
  const known = [...EXPORT_FORMATS, RUN_FORMAT].map(({ id }) => id);
  const unknown = ids.find((id) => id !== 'all' && !known.includes(id));
  if (unknown !== undefined)
    throw new UserError(`There is no format "${unknown}". The formats are: ${known.join(', ')}, all.`);
  if (ids.length > 0 && ids.every((id) => id === RUN_FORMAT.id)) return [];
  return EXPORT_FORMATS.filter(({ id }) => id === 'manifest' || ids.includes(id) || ids.includes('all'));
}

async function subjectOf(
  { run, chain }: Request<'exportRun'>,
  illustrated: boolean,
  desk: Desk,
): Promise<ExportSubject> {
  const store = storeOf(desk);
  const search = searchOf(run, desk);
  const { settings, potential, digests, versions } = search.plan;
  const winner = winnerOf(search, chain, desk);
  const { judge, grammar, spectrumOf } = await appraiserOf(search.plan, desk);
  const { data } = judge.experiment;
  const formula = formulaOfGenome(grammar, winner.genome);
  const fit = judge.fit(spectrumOf(formula));
  const exported = (one: Fit): ExportedModel => ({
    ...judge.modelOf(one),
    nuisance: one.nuisance,
    spectra: one.spectra,
  });

  const views = illustrated
    ? [await viewSearch({ run, chain: winner.chain }, desk), await ablate({ run, chain: winner.chain }, desk)]
    : [];
  const studies = illustrated
    ? store.studiesOf(run).filter((study) => study.outcome && isCurrent(study, search))
    : [];
  for (const { id } of studies.reverse()) views.push(await viewStudy({ run: id }, desk));
  const sampled = store
    .studiesOf(run)
    .find(
      (study) =>
        study.kind === 'evidence' &&
        study.outcome?.findings.chain === winner.chain &&
        isCurrent(study, search),
    );
  return {
    runName: search.name,
    chain: winner.chain,
    labels: labelsOf(store, search),
    formula,
    parametric: (await targetOf(search.plan)).parametric?.(winner.genome) ?? { formula, parameters: [] },
    potential: potential && { ...potential, modulation: formula },
    winner: exported(fit),
    baseline: exported(judge.baseline),
    deltaChi2: judge.deltaChi2(fit),
    data: data.likelihoods.map(({ id }) => id),
    citations: [...new Set([...METHOD_CITATIONS, ...data.citations])],
    provenance: { generation: winner.generations, settings, versions, checksums: digests },
    posterior: sampled && posteriorOf([...store.trials<EvidenceTrial>(sampled.id).values()]),
    views: () => views,
  };
}

/** Nothing is written unless all can be. A file that already holds the same bytes is no obstacle. */
function write(files: ExportFile[], folder: string, overwrite: boolean): string[] {
  const targets = files.map(({ path, content }) => ({
    path: join(folder, path),
    bytes: Buffer.from(content),
  }));
  try {
    const clash =
      !overwrite && targets.find(({ path, bytes }) => existsSync(path) && !readFileSync(path).equals(bytes));
    if (clash)
      throw new UserError(
        `${clash.path} already exists. Choose another folder, or ask to overwrite (--overwrite).`,
      );
    for (const { path, bytes } of targets) writeWhole(path, bytes);
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`Cannot write to ${folder} (${messageOf(error)}). Choose another folder.`);
  }
  return targets.map(({ path }) => path);
}

export async function exportRun(request: Request<'exportRun'>, desk: Desk): Promise<Replies['exportRun']> {
  if (request.out.trim() === '') throw new UserError('Name the folder to export to.');
  const formats = formatsNamed(request.formats);
  const files: ExportFile[] = [];
  if (formats.length > 0) {
    const illustrated = formats.some(({ id }) => ILLUSTRATED.includes(id));
    const subject = await subjectOf(request, illustrated, desk);
    const isWanted = (format: ExportFormat): boolean =>
      request.formats.includes(format.id) || (format.isAvailable?.(subject) ?? true);
    for (const format of formats.filter(isWanted)) files.push(...(await format.filesOf(subject)));
  }
  if (request.formats.some((id) => id === RUN_FORMAT.id || id === 'all'))
    files.push(await runFileOf(request.run, desk));
  return { files: write(files, resolve(request.out), request.overwrite ?? false) };
}
