/**
 * gc 7 @1.250s 3%: 0.04+12+0.02 ms clock, 0.08+1.8/5.6/11+0.04 ms cpu, 14->19->9 MB, 17 MB goal, 0 MB stacks, 0 MB globals, 2 P (forced)
 *
 * The three terms are sweep termination, marking and mark termination. Go 1.5 splits marking into three, and releases
 * before 1.18 print no stacks or globals.
 */
import { MIB } from '../../../text/units';
import { Char, type TextCursor } from '../cursor';

/** One instance is reused for every line. */
export class GctraceLine {
  uptimeNs = Number.NaN;
  sweepTerminationNs = Number.NaN;
  markNs = Number.NaN;
  markTerminationNs = Number.NaN;
  assistNs = Number.NaN;
  backgroundNs = Number.NaN;
  idleNs = Number.NaN;
  startBytes = Number.NaN;
  markEndBytes = Number.NaN;
  markedBytes = Number.NaN;
  goalBytes = Number.NaN;
  /** NaN before Go 1.18. */
  rootBytes = Number.NaN;
  procCount = Number.NaN;
  isForced = false;

  /** Parses from just after the "@". Returns whether the line is complete. */
  parse(cursor: TextCursor): boolean {
    this.uptimeNs = Math.round(cursor.readNumberBefore('s ') * 1e9);
    cursor.readNumberBefore('%');
    cursor.accept(' (checking for goroutine leaks)');
    if (!cursor.accept(': ')) return false;
    this.sweepTerminationNs = readMsBefore(cursor, Char.Plus);
    this.markNs = readMsBefore(cursor, Char.Plus);
    this.markTerminationNs = readMs(cursor);
    while (cursor.acceptChar(Char.Plus)) {
      this.markNs += this.markTerminationNs;
      this.markTerminationNs = readMs(cursor);
    }
    if (!cursor.accept(' ms clock, ')) return false;

    readMsBefore(cursor, Char.Plus);
    // Go 1.5's scan and write barrier phases come first, and run in the background.
    let earlierPhasesNs = 0;
    for (this.assistNs = readMs(cursor); cursor.acceptChar(Char.Plus); this.assistNs = readMs(cursor))
      earlierPhasesNs += this.assistNs;
    if (!cursor.acceptChar(Char.Slash)) return false;
    this.backgroundNs = earlierPhasesNs + readMsBefore(cursor, Char.Slash);
    this.idleNs = readMsBefore(cursor, Char.Plus);
    cursor.readNumberBefore(' ms cpu, ');

    this.startBytes = cursor.readNumberBefore('->') * MIB;
    this.markEndBytes = cursor.readNumberBefore('->') * MIB;
    this.markedBytes = cursor.readNumberBefore(' MB, ') * MIB;
    this.goalBytes = cursor.readNumberBefore(' MB goal, ') * MIB;
    this.rootBytes = Number.NaN;
    this.procCount = cursor.readNumber();
    if (cursor.accept(' MB stacks, ')) {
      this.rootBytes = (this.procCount + cursor.readNumberBefore(' MB globals, ')) * MIB;
      this.procCount = cursor.readNumber();
    }
    if (!cursor.accept(' P')) return false;
    this.isForced = cursor.accept(' (f');
    const clockNs = this.uptimeNs + this.sweepTerminationNs + this.markNs + this.markTerminationNs;
    const cpuNs = this.assistNs + this.backgroundNs + this.idleNs;
    const bytes = this.startBytes + this.markEndBytes + this.markedBytes + this.goalBytes;
    return !Number.isNaN(clockNs + cpuNs + bytes + this.procCount);
  }
}

function readMs(cursor: TextCursor): number {
  return Math.round(cursor.readNumber() * 1e6);
}

/** NaN unless `separator` follows the number. */
function readMsBefore(cursor: TextCursor, separator: Char): number {
  const ns = readMs(cursor);
  return cursor.acceptChar(separator) ? ns : Number.NaN;
}
