/** Selects the significant costs of a document, and maps them to lines of its current text. */
import type { FileCosts, LineAllocation, LineCost } from '../../api/profile';
import { containsLine, Declarations } from '../declarations';
import type { DocumentCosts } from '../hintProtocol';
import { mapLines } from '../lineMap';
import { isClosure } from '../symbols';

const MIN_NS = 100_000;
const MIN_FRACTION = 0.01;
/** Every caller of a costly line is costly too, so callers need more. */
const MIN_CALLER_FRACTION = 0.05;

/** A cost at a zero-based line of the current text. */
export interface Positioned<Cost> {
  lineIndex: number;
  cost: Cost;
}

export type FunctionCost = FileCosts['functions'][number];

export interface Annotations {
  lines: Positioned<LineCost>[];
  functions: Positioned<FunctionCost>[];
  allocations: Positioned<LineAllocation>[];
}

export function isMostlyInCallees(cost: LineCost): boolean {
  return cost.ownNs < cost.gcNs / 2;
}

/** A closure and the call that runs it can share a line. One's time includes the other's, so they are not added. */
function selectHottestPerLine<Cost>(
  costs: Cost[],
  getWeight: (cost: Cost) => number,
  getLine: (cost: Cost) => number | undefined,
): Positioned<Cost>[] {
  const byLine = new Map<number, Cost>();
  for (const cost of costs) {
    const line = getLine(cost);
    const known = line ? byLine.get(line) : undefined;
    if (line && getWeight(cost) > (known ? getWeight(known) : 0)) byLine.set(line, cost);
  }
  return [...byLine].map(([line, cost]) => ({ lineIndex: line - 1, cost })).sort((a, b) => a.lineIndex - b.lineIndex);
}

export function annotateDocument(costs: DocumentCosts, currentText: string): Annotations {
  const declarations = new Declarations(costs.recordedText);
  const currentLine = mapLines(costs.recordedText, currentText);
  const meetsThreshold = (ns: number, fraction: number): boolean => ns >= Math.max(MIN_NS, costs.totalGcNs * fraction);

  // A line that has left its function shows that the file changed after the recording: a hint there would mislead.
  const lines = costs.lines
    .filter(({ ownNs, gcNs }) => meetsThreshold(ownNs, MIN_FRACTION) || meetsThreshold(gcNs, MIN_CALLER_FRACTION))
    .filter(({ frame }) => declarations.canContainFrame(frame));
  const functions = costs.functions.filter(
    ({ frame, gcNs }) => meetsThreshold(gcNs, MIN_CALLER_FRACTION) && !isClosure(frame),
  );
  const allocations = costs.allocations.filter(
    ({ frame, fraction }) => fraction >= MIN_FRACTION && declarations.canContainFrame(frame),
  );
  return {
    allocations: selectHottestPerLine(
      allocations,
      ({ bytes }) => bytes,
      ({ frame }) => currentLine(frame.line),
    ),
    lines: selectHottestPerLine(
      lines,
      ({ gcNs }) => gcNs,
      ({ frame }) => currentLine(frame.line),
    ),
    functions: selectHottestPerLine(
      functions,
      ({ gcNs }) => gcNs,
      ({ frame }) => {
        const span = declarations.findSpans(frame)?.findLast((candidate) => containsLine(candidate, frame.line));
        return span && currentLine(span.first);
      },
    ),
  };
}
