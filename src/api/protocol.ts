/** The messages between the webview, the editor and the engine, other than the engine's requests (requests.ts). */

import type { Frame } from './frame';
import type { LoadState, OpenOptions } from './info';
import type { Link } from './link';
import type { TableQuery } from './page';
import type { ExportSubject } from './requests';
import type { Selection } from './selection';
import type { GcSettings } from './tuning';

/** Answered by the editor, for the webview. */
export interface EditorRequests {
  /** The first request of a new webview. `options` are those it had saved, after a window reload. */
  attach(params: { options?: OpenOptions }): {
    fileName: string;
    state: LoadState;
    options: OpenOptions;
    canRerun: boolean;
  };
  /** Another window, part or zip entry, or a retry. */
  reopen(params: { options: OpenOptions }): null;
  cancelLoad(params: null): null;
  openSource(params: { frame: Frame }): null;
  /** Asks the user where to save. */
  saveAs(params: { selection: Selection; subject: ExportSubject }): null;
  copyTable(params: { selection: Selection; query: TableQuery }): null;
  /** Source hints follow it. */
  selectionChanged(params: { selection: Selection }): null;
  /** Records the trace's test again with these settings, and opens the comparison. Only if `canRerun`. */
  rerunWithSettings(params: GcSettings): null;
  runCommand(params: {
    command: 'compare' | 'stopComparing' | 'openTimeRange' | 'openAsText' | 'subtractBaseProfile';
  }): null;
}

export interface EngineNotifications {
  loadState: LoadState;
}

/** From the editor to the webview. */
export interface ViewNotifications {
  /** `load` counts the times that the file was opened: rows, items and cached data of an earlier one are void.
   * `fingerprint` identifies the file's content, from when the load has ended. */
  loadState: { state: LoadState; options: OpenOptions; load: number; fingerprint?: string; isDeleted: boolean };
  /** The target of a command or a source hover. Sent once the trace is ready. */
  follow: Link;
}

export type ParamsOf<Requests, Method extends keyof Requests> = Requests[Method] extends (params: infer P) => unknown
  ? P
  : never;

export type ResultOf<Requests, Method extends keyof Requests> = Requests[Method] extends (params: never) => infer R
  ? R
  : never;

/** The part of a cancellation token that handlers look at. */
export interface Cancellation {
  readonly isCancellationRequested: boolean;
}

export type Handlers<Requests> = {
  [Method in keyof Requests]: (
    params: ParamsOf<Requests, Method>,
    cancellation: Cancellation,
  ) => ResultOf<Requests, Method> | Promise<ResultOf<Requests, Method>>;
};
