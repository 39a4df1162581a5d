/** The custom messages between the language server and its client. */
import type { FileCosts } from '../api/profile';
import type { Selection } from '../api/selection';

/** Hints, lenses and hovers can run only these two commands. This one takes a `Link` into the active trace. */
export const FOLLOW_COMMAND = 'gcLens.follow';

/** Explains why a line allocates. It takes the document's URI and a zero-based line. */
export const EXPLAIN_ESCAPE_COMMAND = 'gcLens.explainEscape';

/** Server to client: `{ uri }`, with the result `DocumentCosts` or `null`. */
export const COSTS_REQUEST = 'gcLens/costs';

/** Client to server: invalidates all earlier responses. */
export const COSTS_CHANGED = 'gcLens/costsChanged';

/** The active trace's costs, of the frames that resolve to one document. */
export interface DocumentCosts extends FileCosts {
  traceName: string;
  selection: Selection;
  /** The file as it was on disk when this trace first needed it. The frames' lines count in this text. */
  recordedText: string;
  /** `allocations` are from a heap profile, which `selection` does not apply to. */
  hasHeapProfile: boolean;
  /** The document is Go source in a trusted workspace. */
  canExplainEscapes: boolean;
}
