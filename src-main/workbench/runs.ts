// Creating, extending and ending runs.
import { UserError } from '../foundation/errors.ts';
import type { Progress } from '../foundation/progress.ts';
import { appliesTo, type Field } from '../presentation/field.ts';
import { isActive } from '../store/store.ts';
import type { Api, RunSummary } from './api.ts';
import type { Scheduler, SchedulerParts } from './scheduler.ts';
import { FIELDS, type Settings } from './settings/fields.ts';
import { resolveSettings } from './settings/resolve.ts';
import { STUDY_FORMS } from './settings/studies.ts';
import { defaultsOf, valuesOf } from './settings/values.ts';
import { formOf, isCurrent, summaryOf } from './summaries.ts';
import type { Plan, Run } from './workspace.ts';

type RunMethod =
  'createRun' | 'createStudy' | 'listRuns' | 'getRun' | 'pauseRun' | 'resumeRun' | 'updateRun' | 'deleteRun';

/** How long a pause waits for another process to store its work and let go. */
const PAUSE_MILLISECONDS = 30_000;

const EXTENSIBLE = FIELDS.filter(({ key }) => key === 'generations' || key === 'chains');

/** All that a resume of some run may raise. */
export const EXTENSIONS: Field[] = [
  ...EXTENSIBLE,
  ...Object.values(STUDY_FORMS).flatMap(({ fields, extendedBy }) =>
    fields.filter(({ key }) => key === extendedBy),
  ),
].map((field) => ({ ...field, group: 'New totals', default: undefined }));

const nameOf = ({ name, preset, target, strategy }: Settings): string =>
  name || `${preset ?? target}, ${strategy}`;

function extended({ kind, parent, plan }: Run, given: Record<string, unknown>): Plan {
  const form = parent === null ? undefined : formOf({ kind });
  const current: Record<string, unknown> = { ...(form ? plan.options : plan.settings) };
  const fields = form ? form.fields.filter(({ key }) => key === form.extendedBy) : EXTENSIBLE;
  const asked = Object.keys(given).find(
    (key) => given[key] !== undefined && !fields.some((field) => field.key === key),
  );
  if (asked) throw new UserError(`A resume cannot change "${asked}" of this ${kind}. Start a new one.`);
  for (const [key, value] of Object.entries(valuesOf(fields, given))) {
    if (Number(value) < Number(current[key])) {
      throw new UserError(`"${key}" is the new total, so it must be at least the present ${current[key]}.`);
    }
    current[key] = value;
  }
  return form ? { ...plan, options: current } : { ...plan, settings: current as unknown as Settings };
}

export function runMethods(
  { store, locks, assistant, announce }: SchedulerParts,
  scheduler: Scheduler,
): Pick<Api, RunMethod> {
  const summarised = (run: Run): RunSummary => {
    const summary = summaryOf(store, run, (id) => locks.isHeld(id));
    const error = scheduler.failures.get(run.id);
    return error && summary.status === 'paused' ? { ...summary, status: 'failed', error } : summary;
  };
  const changed = (run: number): RunSummary => {
    announce({ type: 'runs' });
    return summarised(store.run(run));
  };
  const start = (run: Parameters<typeof store.createRun>[0], hold = false): RunSummary => {
    const id = store.createRun(run);
    if (!hold) scheduler.enqueue(id);
    return changed(id);
  };
  const pause = async (run: number): Promise<void> => {
    await scheduler.stop(run);
    // A process that has the run sees this within moments, and stops.
    store.atomically(() => isActive(store.run(run).status) && store.updateRun(run, { status: 'paused' }));
    await locks.released(run, PAUSE_MILLISECONDS);
  };

  return {
    async createRun(request) {
      const settings = resolveSettings(request.settings);
      const onProgress = (progress?: Progress): void =>
        announce({ type: 'progress', task: 'data', progress });
      const plan = await assistant.run('plan', settings, { onProgress }).finally(onProgress);
      return start({ kind: 'search', parent: null, name: nameOf(settings), plan }, request.hold);
    },

    async createStudy({ run, kind, options: given, hold }) {
      const search = store.run(run);
      const form = formOf({ kind });
      if (search.parent !== null)
        throw new UserError(`Run ${run} is itself a study. Give its search, run ${search.parent}.`);
      if (search.status !== 'finished') throw new UserError(`Run ${run} has not finished. Resume it first.`);
      if (!appliesTo(form, { ...search.plan.settings })) {
        throw new UserError(`"${form.title}" is only for a search of the ${form.onlyIf?.target}.`);
      }
      const options = { ...defaultsOf(form.fields), ...valuesOf(form.fields, given) };
      if (form.trialCount(options as Record<string, never>) === 0)
        throw new UserError('These options leave nothing to try.');
      return start({ kind, parent: run, name: form.title, plan: { ...search.plan, options } }, hold);
    },

    listRuns: async () => store.runs().map(summarised),
    getRun: async ({ run }) => summarised(store.run(run)),

    async pauseRun({ run }) {
      await pause(run);
      return changed(run);
    },

    async resumeRun({ run, extend = {}, hold }) {
      const record = store.run(run);
      if (record.parent !== null && !isCurrent(record, store.run(record.parent))) {
        throw new UserError(
          `Run ${record.parent} was extended after this study of it began. Start a new study.`,
        );
      }
      const plan = extended(record, extend);
      const grows = JSON.stringify(plan) !== JSON.stringify(record.plan);
      if (grows) await Promise.all(store.studiesOf(run).map(({ id }) => pause(id)));
      if (grows || record.status !== 'finished') scheduler[hold ? 'hold' : 'enqueue'](run, { plan });
      return changed(run);
    },

    async updateRun({ run, name, notes }) {
      if (name?.trim() === '') throw new UserError('A run needs a name.');
      store.updateRun(run, { name, notes });
      return changed(run);
    },

    async deleteRun({ run }) {
      const ids = [...store.studiesOf(run), store.run(run)].map(({ id }) => id);
      await Promise.all(ids.map((id) => scheduler.stop(id)));
      store.deleteRun(run);
      for (const id of ids) locks.forget(id);
      announce({ type: 'runs' });
      return null;
    },
  };
}
