import { ablation } from '../../analysis/ablation.ts';
import { cumulativeFigure } from '../../analysis/cumulative.ts';
import { residualFigures } from '../../analysis/residuals.ts';
import { scanView, scanTemplate, SCAN_FREQUENCY } from '../../analysis/scan.ts';
import { convergenceFigure, powerFigures } from '../../analysis/spectrum-figures.ts';
import { shiftTables, verdictTable } from '../../analysis/tables.ts';
import { verdictOn } from '../../analysis/verdict.ts';
import { bestOf, totalOf, written } from '../../analysis/winner.ts';
import { loadPlotSpectra } from '../../datasets/plot-spectra.ts';
import type { Appraiser } from '../../fitness/family.ts';
import { UserError } from '../../foundation/errors.ts';
import { genesOf } from '../../numerics/problem.ts';
import type { View } from '../../presentation/view.ts';
import { toLatex } from '../../primordial/formula/print.ts';
import { termsOf } from '../../primordial/formula/formula.ts';
import { formulaOfGenome, type Grammar } from '../../primordial/grammar.ts';
import type { PrimordialSpectrum } from '../../primordial/spectrum.ts';
import { genomeAt } from '../../search/population.ts';
import type { StoredGeneration } from '../../store/store.ts';
import type { Replies } from '../api.ts';
import type { Request } from '../requests.ts';
import { labelsOf, pValueIn } from '../summaries.ts';
import { parsed, spectrumOfGenome, vetted } from './appraise.ts';
import type { Desk } from './desk.ts';
import { libraryOf } from './experiment.ts';
import { appraiserOf, spaceOf, targetOf } from './physics.ts';
import { searchOf, storeOf, winnerOf } from './stored.ts';
import { subjectOf } from './studies.ts';

/** More lines than these only hide one another. The table still has every chain. */
const [MOST_DRAWN_CHAINS, MOST_DRAWN_HISTORIES, MOST_DRAWN_INDIVIDUALS] = [8, 40, 16];

/** Valid individuals, evenly through the ranks. */
function sampleOf(appraiser: Appraiser, generation: StoredGeneration): PrimordialSpectrum[] {
  const valid = generation.scores.filter(Number.isFinite).length;
  const count = Math.min(valid, MOST_DRAWN_INDIVIDUALS);
  return Array.from({ length: count }, (_, i) =>
    spectrumOfGenome(appraiser, genomeAt(generation, Math.floor((i * valid) / count))),
  );
}

export async function viewSearch(
  { run, chain, generation, perMultipole }: Request<'viewRun'>,
  desk: Desk,
): Promise<View> {
  const store = storeOf(desk);
  const search = searchOf(run, desk);
  const labels = labelsOf(store, search);
  if (store.chains(run).length === 0)
    return { summary: 'No generation has been stored yet.', labels, figures: [], tables: [] };
  const chosen = winnerOf(search, chain, desk).chain;
  const appraiser = await appraiserOf(search.plan, desk);
  const { judge } = appraiser;

  const chains = store.chains(run).map((summary) => {
    const stored = store.generation(
      run,
      summary.chain,
      Math.min(generation ?? Infinity, summary.generations),
    ) as StoredGeneration;
    const verdict =
      stored.index === summary.generations
        ? summary
        : { deltaChi2: stored.deltaChi2 as typeof summary.deltaChi2 };
    return {
      key: `${run}:${summary.chain}`,
      name: `chain ${summary.chain}`,
      colour: summary.chain,
      lead: [summary.chain, stored.index],
      verdict,
      stored,
    };
  });
  const byMerit = chains.toSorted(
    (a, b) =>
      Number(b.colour === chosen) - Number(a.colour === chosen) || totalOf(a.verdict) - totalOf(b.verdict),
  );
  const leading = (count: number): typeof chains =>
    byMerit.slice(0, count).sort((a, b) => a.colour - b.colour);
  const drawn = leading(MOST_DRAWN_CHAINS).filter(({ stored }) => Number.isFinite(stored.scores[0]));
  const curves = drawn.map(({ key, name, colour, stored }) => ({
    key,
    name,
    colour,
    genome: genomeAt(stored, 0),
    fit: judge.fit(spectrumOfGenome(appraiser, genomeAt(stored, 0))),
  }));
  const histories = leading(MOST_DRAWN_HISTORIES).map(({ key, name, colour }) => ({
    key,
    name,
    colour,
    best: store.history(run, colour),
  }));
  const { truth } = judge.experiment.data;
  const measured = loadPlotSpectra(libraryOf(desk));
  const populations = chains.map(({ stored }) => stored);
  const own = (await targetOf(search.plan)).view?.({
    judge,
    curves,
    chosen: byMerit[0].key,
    populations,
    measured,
  }) ?? {
    figures: powerFigures(judge, curves, {
      population: { name: `population of chain ${chosen}`, spectra: sampleOf(appraiser, byMerit[0].stored) },
      truth: truth === undefined ? undefined : await parsed(truth),
    }),
    tables: [],
  };

  return {
    labels,
    figures: [
      convergenceFigure(histories, generation),
      ...own.figures,
      ...residualFigures(judge, curves, { perMultipole, measured: perMultipole ? measured : undefined }),
    ],
    tables: [
      verdictTable(['chain', 'generation'], chains, search.plan.headings),
      ...shiftTables(drawn, ({ lead }) => `chain ${lead[0]}`),
      ...own.tables,
    ],
  };
}

export async function ablate({ run, chain }: Request<'ablate'>, desk: Desk): Promise<Replies['ablate']> {
  const search = searchOf(run, desk);
  const winner = winnerOf(search, chain, desk);
  const [appraiser, space] = [await appraiserOf(search.plan, desk), await spaceOf(search.plan, desk)];
  return {
    ...ablation(appraiser, space, winner.genome, search.plan.headings),
    chain: winner.chain,
    labels: labelsOf(storeOf(desk), search),
  };
}

export async function getGenes(
  { run, chain }: Request<'getGenes'>,
  desk: Desk,
): Promise<Replies['getGenes']> {
  const search = searchOf(run, desk);
  const winner = winnerOf(search, chain, desk);
  const { grammar } = await targetOf(search.plan);
  return {
    chain: winner.chain,
    loci: grammar.loci,
    genes: genesOf(winner.genome, grammar).map((gene) => [...gene]),
  };
}

function genomeFrom({ loci }: Grammar, genes: number[][]): Float32Array {
  const fits = (gene: number[]): boolean =>
    gene.length === loci.length &&
    loci.every(
      ({ kind, low, high }, i) =>
        kind === 'real' || (Number.isInteger(gene[i]) && gene[i] >= low && gene[i] <= high),
    );
  if (!genes.every(fits))
    throw new UserError(
      `A gene of this run is ${loci.length} numbers: ${loci.map(({ label }) => label).join(', ')}.`,
    );
  return Float32Array.from(genes.flat());
}

export async function explore(
  { run, genes = [], formula: text }: Request<'explore'>,
  desk: Desk,
): Promise<Replies['explore']> {
  const search = searchOf(run, desk);
  const appraiser = await appraiserOf(search.plan, desk);
  const { judge, grammar } = appraiser;
  const formula =
    text === undefined ? formulaOfGenome(grammar, genomeFrom(grammar, genes)) : await parsed(text);
  const primordial = appraiser.spectrumOf(formula);
  const { fit, verdict } = verdictOn(judge, text === undefined ? primordial : vetted(appraiser, primordial));
  const curves = [{ key: 'explored', name: 'this model', colour: 0, fit }];
  return {
    ...written(formula),
    geneLatex: (text === undefined ? genes.map((gene) => grammar.formulaOf(gene)) : termsOf(formula)).map(
      (term) => toLatex(term),
    ),
    deltaChi2: verdict.deltaChi2,
    labels: labelsOf(storeOf(desk), search),
    figures: [
      powerFigures(judge, curves)[1],
      cumulativeFigure(judge, curves),
      ...residualFigures(judge, curves),
    ],
    tables: [verdictTable([], [{ key: 'explored', lead: [], verdict }], search.plan.headings)],
  };
}

export async function scan({ run, template }: Request<'scan'>, desk: Desk): Promise<View> {
  const search = searchOf(run, desk);
  const subject = subjectOf(search, desk);
  const points = scanTemplate(await subject.templateSpace(template, SCAN_FREQUENCY));
  const best = subject.winners.length > 0 ? totalOf(bestOf(subject.winners)) : undefined;
  const tested = pValueIn(storeOf(desk), search, `${template}-scan`);
  return { ...scanView(template, points, best, tested), labels: search.plan.caveats };
}
