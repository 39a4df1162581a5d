import { diffArrays } from 'diff';
import { splitLines } from './declarations';

/** Bounds the comparison's time, which grows with its square. A file changed more than this is another file. */
const MAX_CHANGED_LINES = 500;

/** From a one-based line of the old text to that line in the new one; `undefined` if it is gone. */
export type LineMap = (line: number) => number | undefined;

/** Compares the texts instead of following each edit, so that undo, saving and reopening need no special handling. */
export function mapLines(oldText: string, newText: string): LineMap {
  if (oldText === newText) return (line) => line;
  const splitTrimmedLines = (text: string): string[] => splitLines(text).map((line) => line.trim());
  const changes =
    diffArrays(splitTrimmedLines(oldText), splitTrimmedLines(newText), { maxEditLength: MAX_CHANGED_LINES }) ?? [];
  const moved = new Map<number, number>();
  let [oldLine, newLine] = [1, 1];
  changes.forEach(({ added, removed, count }, index) => {
    // As many lines added as removed are those lines, edited.
    const isEdited = removed && changes[index + 1]?.added && changes[index + 1].count === count;
    if (isEdited || (!added && !removed)) {
      for (let offset = 0; offset < count; offset++) moved.set(oldLine + offset, newLine + offset);
    }
    if (!added) oldLine += count;
    if (!removed) newLine += count;
  });
  return (line) => moved.get(line);
}
