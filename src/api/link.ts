import type { Frame } from './frame';
import type { ProfileKind } from './profileKinds';
import type { ItemRef, LaneId, PageRef } from './references';
import type { Scope, TimeRange } from './selection';

/** Where a click leads. Links are data, so no text from a trace ever becomes a command. */
export type Link =
  | { to: 'source'; frame: Frame }
  /**
   * Zooms to the range, scrolls to the lane and highlights the item. With `select`, the range becomes the selection.
   */
  | { to: 'timeline'; range: TimeRange; lane?: LaneId; item?: ItemRef; select?: boolean }
  /** The timeline zooms to `range`, the time that the page is about. */
  | { to: 'page'; page: PageRef; range?: TimeRange }
  /** A scope becomes the selection's. */
  | { to: 'profile'; kind: ProfileKind; scope?: Scope };

export interface LabelledLink {
  label: string;
  link: Link;
}
