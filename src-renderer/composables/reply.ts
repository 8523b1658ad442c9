import { onScopeDispose, shallowReactive, watch } from 'vue';
import { messageOf } from '../../src-main/foundation/errors.ts';
import type { Replies } from '../../src-main/workbench/api.ts';
import type { Method, Request } from '../../src-main/workbench/requests.ts';
import { ask } from '../api.ts';

export interface Reply<Value> {
  /** The last good answer. It stays while the next is awaited, so that nothing flickers. */
  value?: Value;
  error?: string;
  /** The request has changed since `value` was asked for. */
  stale: boolean;
  refresh(): Promise<void>;
}

/** Following a live run may take a fifth of one worker's time. */
const REST_PER_WORK = 4;
const SHORTEST_REST_MS = 400;

/**
 * Keeps the answer to a request that changes. One request is out at a time, and of those that arise meanwhile only
 * the last is sent, so a dragged slider never builds a queue. When `revision` changes, it is asked again at leisure.
 */
export function useReply<Name extends Method>(
  method: Name,
  request: () => Request<Name> | undefined,
  revision?: () => unknown,
): Reply<Replies[Name]> {
  const reply = shallowReactive<Reply<Replies[Name]>>({ stale: true, refresh });
  const requestText = (): string | undefined => JSON.stringify(request());
  let latest = Promise.resolve();
  let [queued, disposed, restedAt] = [false, false, 0];
  let timer: number | undefined;

  async function send(): Promise<void> {
    queued = false;
    const [sent, sentText, began] = [request(), requestText(), performance.now()];
    if (!sent || disposed) return;
    try {
      reply.value = await ask(method, sent);
      reply.error = undefined;
    } catch (error) {
      reply.error = messageOf(error);
    }
    reply.stale = requestText() !== sentText;
    const now = performance.now();
    restedAt = now + Math.min(5000, Math.max(SHORTEST_REST_MS, REST_PER_WORK * (now - began)));
  }

  function refresh(): Promise<void> {
    if (!queued) latest = latest.then(send);
    queued = true;
    return latest;
  }

  watch(
    requestText,
    () => {
      reply.stale = true;
      void refresh();
    },
    { immediate: true },
  );
  if (revision) {
    watch(revision, async () => {
      await latest;
      clearTimeout(timer);
      timer = window.setTimeout(refresh, restedAt - performance.now());
    });
  }
  onScopeDispose(() => (disposed = true));
  return reply;
}
