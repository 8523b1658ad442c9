import { shallowReactive } from 'vue';
import { messageOf } from '../../src-main/foundation/errors.ts';

export interface Action {
  busy: boolean;
  error?: string;
  /** Does nothing while busy, so a double click acts once. */
  perform(work: () => Promise<unknown>): Promise<void>;
}

/** Work that shows its progress and its failure where it was started. */
export function useAction(): Action {
  const action: Action = shallowReactive({
    busy: false,
    async perform(work) {
      if (action.busy) return;
      [action.busy, action.error] = [true, undefined];
      try {
        await work();
      } catch (error) {
        action.error = messageOf(error);
      }
      action.busy = false;
    },
  });
  return action;
}
