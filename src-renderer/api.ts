import { BRIDGE_NAME, ROUTES, withPlainArrays, type Bridge } from '../src-main/server/bridge.ts';
import type { Replies } from '../src-main/workbench/api.ts';
import type { Method, Request } from '../src-main/workbench/requests.ts';

/** Moves the token out of the address bar. Storage is private to this port, which a cookie is not. */
function takeToken(): string {
  const offered = new URLSearchParams(location.search).get('token');
  if (offered) {
    localStorage.setItem('token', offered);
    history.replaceState(null, '', location.pathname + location.hash);
  }
  return localStorage.getItem('token') ?? '';
}

function httpBridge(): Bridge {
  const token = takeToken();
  return {
    async request(method, request) {
      try {
        const response = await fetch(ROUTES.request + method, {
          method: 'POST',
          headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' },
          body: JSON.stringify(request),
        });
        return await response.json();
      } catch {
        return {
          error: 'The server does not answer. Check that "primordia serve" and any tunnel are still running.',
        };
      }
    },
    subscribe(listener) {
      const events = new EventSource(`${ROUTES.events}?token=${token}`);
      events.onmessage = ({ data }) => listener(JSON.parse(data));
      events.onopen = () => listener({ type: 'connection', open: true });
      events.onerror = () => listener({ type: 'connection', open: false });
    },
  };
}

const desktop: Bridge | undefined = Reflect.get(window, BRIDGE_NAME);

export const bridge: Bridge = desktop
  ? { ...desktop, request: (method, request) => desktop.request(method, request).then(withPlainArrays) }
  : httpBridge();

export async function ask<Name extends Method>(method: Name, request: Request<Name>): Promise<Replies[Name]> {
  // Vue's proxies cannot cross the bridge.
  const outcome = await bridge.request(method, JSON.parse(JSON.stringify(request)));
  if ('error' in outcome) throw new Error(outcome.error);
  return outcome.value;
}
