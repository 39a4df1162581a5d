/** Tests for filters and search that make no string for each row. All take their text in lower case. */
import type { Trace } from '../../model/trace';
import { type Coroutine, forEachChunk, memoizeCoroutine } from '../coroutine';

const LOGS_PER_CHUNK = 1024;

/** The digits of "12", "g12" or "goroutine 12". */
export function parseIdDigits(text: string): string | undefined {
  return /^(?:g|goroutine|thread)?\s*(\d{1,15})$/.exec(text)?.[1];
}

/** Passes ids that hold the text's digits; undefined if the text is no id. */
export function createIdFilter(text: string): ((id: number) => boolean) | undefined {
  const digits = parseIdDigits(text);
  if (digits === undefined) return undefined;
  const [query, modulus] = [Number(digits), 10 ** digits.length];
  return (id) => {
    for (let rest = id; rest * 10 >= modulus; rest = Math.floor(rest / 10)) if (rest % modulus === query) return true;
    return false;
  };
}

/** Indexed by string. */
export function findMatchingStrings({ strings }: Trace, text: string): Uint8Array {
  return new Uint8Array(strings.count).map((_, id) => Number(strings.getText(id).toLowerCase().includes(text)));
}

/** Which logs hold the text in their category or message. */
export const findMatchingLogs = memoizeCoroutine(1, function* (trace: Trace, text: string): Coroutine<Uint8Array> {
  const { logs } = trace;
  const categories = findMatchingStrings(trace, text);
  const isMatch = new Uint8Array(logs.count);
  const matchChunk = (from: number, to: number): void => {
    const joined = logs.messages.getBytes().toString('utf8', logs.messageEnd[from - 1] ?? 0, logs.messageEnd[to - 1]);
    const mayHold = joined.toLowerCase().includes(text);
    for (let row = from; row < to; row++) {
      isMatch[row] = categories[logs.name[row]] || Number(mayHold && logs.getMessage(row).toLowerCase().includes(text));
    }
  };
  yield* forEachChunk(logs.count, matchChunk, LOGS_PER_CHUNK);
  return isMatch;
});
