// All that passes between the page and the program, whether through Electron or over HTTP.
import type { Replies, WorkbenchEvent } from '../workbench/api.ts';
import type { Method, Request } from '../workbench/requests.ts';

/** An error travels as data, since neither route keeps a thrown one whole. */
export type Outcome<Value = unknown> = { value: Value } | { error: string };

export const PICKS = ['folder', 'file'] as const;
export type Pick = (typeof PICKS)[number];

/** `connection` comes only in a browser, whose server can go away and come back. */
export type PageEvent = WorkbenchEvent | { type: 'connection'; open: boolean };

export interface Bridge {
  request<Name extends Method>(method: Name, request: Request<Name>): Promise<Outcome<Replies[Name]>>;
  subscribe(listener: (event: PageEvent) => void): void;
  /** The system's own picker; undefined if cancelled. A browser has none for the server's files. */
  pick?(what: Pick): Promise<string | undefined>;
}

/** The name of the bridge on a desktop window. */
export const BRIDGE_NAME = 'primordia';

export const CHANNELS = { request: 'request', event: 'event', pick: 'pick' };

/** A request is a POST to `request` followed by the method's name. Events are server-sent. */
export const ROUTES = { request: '/api/', events: '/events' };
