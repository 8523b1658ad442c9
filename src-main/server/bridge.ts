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

const LONG_LIST = 64;

/** A copy of plain data, in which `convert` has replaced whatever it gives a value for. */
function converted<Data>(data: Data, convert: (part: object) => unknown): Data {
  if (typeof data !== 'object' || data === null) return data;
  const parts = (): unknown =>
    Array.isArray(data)
      ? data.map((part) => converted(part, convert))
      : Object.fromEntries(Object.entries(data).map(([key, part]) => [key, converted(part, convert)]));
  return (convert(data) ?? parts()) as Data;
}

/** Electron copies a list into the page a number at a time, but a typed array in one go. */
export const withTypedArrays = <Data>(data: Data): Data =>
  converted(data, (part) =>
    Array.isArray(part) && part.length >= LONG_LIST && part.every((item) => typeof item === 'number')
      ? new Float64Array(part)
      : undefined,
  );

export const withPlainArrays = <Data>(data: Data): Data =>
  converted(data, (part) => {
    if (!(part instanceof Float64Array)) return undefined;
    // Several times faster than Array.from, which goes through an iterator.
    const list = new Array<number>(part.length);
    for (let i = 0; i < part.length; i++) list[i] = part[i];
    return list;
  });
