// The app in a browser. Others may be logged in to the same node, so loopback alone is not enough: hence the token.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf, UserError } from '../foundation/errors.ts';
import type { Workbench } from '../workbench/api.ts';
import { ROUTES, type Outcome } from './bridge.ts';
import { dispatch } from './dispatch.ts';
import { answerOf, pageFile, type Answer } from './page.ts';

const LARGEST_REQUEST_BYTES = 1024 * 1024;
/** Any port, since an SSH tunnel may change it. Another name is another site, even if it resolves to us. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

const reply = (status: number, outcome: Outcome): Answer =>
  answerOf(status, 'application/json', JSON.stringify(outcome));

function isToken(offered: string, token: string): boolean {
  const [a, b] = [Buffer.from(offered), Buffer.from(token)];
  return a.length === b.length && timingSafeEqual(a, b);
}

function streamEvents(workbench: Workbench, response: ServerResponse): void {
  response.writeHead(200, answerOf(200, 'text/event-stream', '').headers).write('retry: 1000\n\n');
  const unsubscribe = workbench.subscribe((event) => response.write(`data: ${JSON.stringify(event)}\n\n`));
  response.on('close', unsubscribe);
}

async function answerRequest(
  workbench: Workbench,
  method: string,
  request: IncomingMessage,
): Promise<Answer> {
  if (request.method !== 'POST') return reply(405, { error: 'Requests are made by POST.' });
  if (!(Number(request.headers['content-length']) <= LARGEST_REQUEST_BYTES)) {
    return reply(413, { error: 'A request must state its length, and be under 1 MB.' });
  }
  const outcome = await dispatch(workbench.api, method, await json(request).catch(() => undefined));
  return reply('error' in outcome ? 400 : 200, outcome);
}

/** Without a port, takes any that is free. The address holds the token. */
export async function serve(
  workbench: Workbench,
  { port = 0 }: { port?: number } = {},
): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(24).toString('hex');

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<Answer | undefined> {
    const { host = '', origin = `http://${host}`, authorization } = request.headers;
    if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}`) {
      return reply(403, { error: 'Only pages from this server, opened as localhost, may use it.' });
    }
    const { pathname, searchParams } = new URL(request.url ?? '/', origin);
    if (pathname !== ROUTES.events && !pathname.startsWith(ROUTES.request)) return pageFile(pathname);
    if (!isToken(authorization?.replace('Bearer ', '') ?? searchParams.get('token') ?? '', token)) {
      return reply(401, {
        error: 'Open the whole address that "primordia serve" printed: its token is new each time.',
      });
    }
    if (pathname !== ROUTES.events)
      return answerRequest(workbench, pathname.slice(ROUTES.request.length), request);
    streamEvents(workbench, response);
  }

  const server = createServer((request, response) => {
    void answer(request, response)
      .catch((error: unknown) => reply(400, { error: messageOf(error) }))
      .then((sent) => sent && response.writeHead(sent.status, sent.headers).end(sent.body));
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new UserError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
