/** The bracketed fields before a message: any of time, uptime, their variants in ms and ns, pid, level and tags. */
import { Char, isDigit, type TextCursor } from '../cursor';
import { parseWallClockMs, slicePrefix } from '../prefixes';
import { readNsPerUnit } from './figures';

/** `timemillis` is over this since 1973, and `uptimemillis` never. */
const MIN_EPOCH_MS = 1e11;
const DATE_TAIL_CHARACTERS = '-01-04T00:17:25'.length;

export class DecoratorReader {
  /** Of the last `readTimeNs`: whether the clock reads 0 at the start of the JVM. */
  isUptime = false;
  private lineStart = 0;
  private messageStart = 0;
  private epochMillis = Number.NaN;
  /** Wall-clock times count from the first one, since a double cannot hold nanoseconds since 1970. */
  private firstWallClockMs = Number.NaN;

  constructor(private readonly cursor: TextCursor) {}

  setLine(lineStart: number, messageStart: number): void {
    this.lineStart = lineStart;
    this.messageStart = messageStart;
  }

  /** Whether the JVM's own output begins the line, with nothing from a log collector before it. */
  get isBare(): boolean {
    const { bytes } = this.cursor;
    const { lineStart } = this;
    return lineStart === this.messageStart || (bytes[lineStart] === Char.LeftBracket && isDigit(bytes[lineStart + 1]));
  }

  get prefix(): string {
    return slicePrefix(this.cursor.text, this.lineStart, this.messageStart);
  }

  /** The line's time by its most precise decorator, or by the log collector's timestamp. NaN if it has none. */
  readTimeNs(): number {
    const { cursor, messageStart } = this;
    const { bytes, position } = cursor;
    let timeNs = Number.NaN;
    this.epochMillis = Number.NaN;
    this.isUptime = false;
    // Decorators come in a fixed order, in which the later clocks are the more precise.
    for (let offset = this.lineStart; offset < messageStart; offset++) {
      if (bytes[offset] !== Char.LeftBracket || !isDigit(bytes[offset + 1])) continue;
      cursor.position = offset + 1;
      const value = cursor.readNumber();
      const scale = readNsPerUnit(cursor);
      offset = cursor.position + (cursor.peek() === Char.Minus ? DATE_TAIL_CHARACTERS : 0);
      cursor.skipSpaces();
      if (Number.isNaN(scale) || !cursor.acceptChar(Char.RightBracket)) continue;
      if (scale === 1e6 && value > MIN_EPOCH_MS) {
        this.epochMillis = value;
        continue;
      }
      // `timenanos` and `uptimenanos` look alike. The latter agrees with an uptime, if there is one.
      if (scale === 1 && this.isUptime && Math.abs(value - timeNs) > 1e9) continue;
      timeNs = Math.round(value * scale);
      this.isUptime ||= scale > 1;
    }
    cursor.position = position;
    if (!Number.isNaN(timeNs)) return timeNs;
    const wallClockMs = this.readWallClockMs();
    if (Number.isNaN(this.firstWallClockMs)) this.firstWallClockMs = wallClockMs;
    return Math.round((wallClockMs - this.firstWallClockMs) * 1e3) * 1e3;
  }

  /** Call it after `readTimeNs`. The JVM's own timestamp is preferred to the log collector's, which comes first. */
  readWallClockMs(): number {
    if (!Number.isNaN(this.epochMillis)) return this.epochMillis;
    const { prefix } = this;
    return parseWallClockMs(prefix.slice(Math.max(0, prefix.search(/\[\d{4}-/))));
  }
}
