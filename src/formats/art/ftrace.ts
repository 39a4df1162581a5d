/** A system trace as text, alone or inside systrace's HTML. */

import { copyString } from '../text';
import type { AtraceReader } from './atrace';
import type { MarkerHandlers } from './scanner';

const MARKER = 'tracing_mark_write: ';
/** What follows the thread's name: its id, perhaps its process's, the CPU, perhaps flags, and the time. */
const COLUMNS = /-(\d{1,9})\s+(?:\([\s\d-]{1,12}\)\s+)?\[\d{1,4}\]\s+(?:\S{4,6}\s+)?(\d{1,10})\.(\d{1,9}):\s+$/;
const UNKNOWN_THREAD = '<...>';

export function createFtraceHandlers(reader: AtraceReader): MarkerHandlers {
  const { recording } = reader;
  let firstSeconds: number | undefined;
  return {
    [MARKER]: ({ lineBefore, lineAfter }) => {
      const match = COLUMNS.exec(lineBefore);
      if (!match) return;
      const [tid, seconds] = [Number(match[1]), Number(match[2])];
      firstSeconds ??= seconds;
      const timeNs = (seconds - firstSeconds) * 1e9 + Number(match[3].padEnd(9, '0'));
      recording.extendRange(timeNs, timeNs);
      if (!recording.threadNames.has(tid)) {
        const name = lineBefore.slice(0, match.index).trim();
        if (name !== UNKNOWN_THREAD) recording.threadNames.set(tid, copyString(name));
      }
      reader.add(timeNs, tid, lineAfter.slice(MARKER.length).trimEnd());
    },
  };
}
