/** Who logged a message and when, in each of logcat's and Android Studio's layouts. */
import type { MarkerMatch } from './scanner';

export interface LogPrefix {
  pid?: number;
  tid?: number;
  name?: string;
  /** As printed. */
  stamp?: string;
  /** Whole seconds and their fraction are kept apart, since a double cannot hold nanoseconds since 1970. */
  seconds?: number;
  nanos?: number;
  /** `seconds` count from 1970 in UTC. Otherwise they only tell how far apart two lines are. */
  isEpoch?: boolean;
}

const PREFIX_CHARACTERS = 200;
const DAY_SECONDS = 86_400;
const YEAR_SECONDS = 365 * DAY_SECONDS;
/** Any year without a leap day. */
const PLAIN_YEAR = 2001;
const FIRST_EPOCH_SECONDS = 1e9;

const CLOCK_STAMP = /(?:(?:(\d{4})-)?(\d\d)-(\d\d)[ T])?(\d\d):(\d\d):(\d\d)(?:[.,](\d{1,9}))?/;
const SECONDS_STAMP = /^\[? ?(\d{1,10})\.(\d{3,9}) /;
/** `flutter run -v` prefixes every line with the time since the line before, which is blank below 1 ms. */
const RELATIVE_STAMP = /^\[ ?(?:\+\d{1,9} ms)?\] /;
const RELATIVE_DELTAS = /\[\s*\+(\d{1,9})\sms\]/g;

/** What follows the timestamp, with single spaces. The first that matches holds. */
const LAYOUTS = [
  // threadtime, perhaps after a zone or a uid
  /(?<![\w-])(?<pid>\d{1,7}) (?<tid>\d{1,7}) [VDIWEF] (?<name>.*?) ?: $/,
  // brief and time
  /\b[VDIWEF]\/(?<name>[^(]*?) ?\( ?(?:\w+: ?)?(?<pid>\d{1,7})\): $/,
  // long
  /\b(?<pid>\d{1,7}): ?(?<tid>\d{1,7}) [VDIWEF]\/(?<name>.*?) ?\] $/,
  // Android Studio until 2022
  /\b(?<pid>\d{1,7})-(?<tid>\d{1,7})\/(?<name>\S+) [VDIWEF]\//,
  // Android Studio, any of whose columns may be hidden: of the tag and the package, the last is taken
  /^ ?(?:(?<pid>\d{1,7})(?:-(?<tid>\d{1,7}))? )?(?:(?:\S+ )?(?<name>\S{2,}(?<!:)) )??(?:[VDIWEF] )?$/,
  // the same, with a space in the tag
  /^ ?(?<pid>\d{1,7})-(?<tid>\d{1,7}) /,
  // process and thread
  /\b[VDIWEF]\( ?(?<pid>\d{1,7})(?:: ?(?<tid>\d{1,7}))?\) $/,
];

/** Tags that every process shared until Android 9, and what Studio shows for a package that it does not know. */
const NO_NAME = /^(art|zygote(64)?|\?|pid-\d+|)$/;

function parseOptionalNumber(text: string | undefined): number | undefined {
  return text === undefined ? undefined : Number(text);
}

function parseNanos(fraction = ''): number {
  return Number(fraction.padEnd(9, '0'));
}

function parseProcessName(text = ''): string | undefined {
  return NO_NAME.test(text) ? undefined : text;
}

/** In Studio's `.logcat` export, each message follows its header. */
function parseExportedPrefix(before: string): LogPrefix {
  const header = before.slice(before.lastIndexOf('"header"'));
  const getNumber = (key: string): number | undefined =>
    parseOptionalNumber(header.match(`"${key}": ?(\\d{1,10})`)?.[1]);
  const getName = (key: string): string | undefined =>
    parseProcessName(header.match(`"${key}": ?"([^"]{0,200})"`)?.[1]);
  return {
    pid: getNumber('pid'),
    tid: getNumber('tid'),
    name: getName('processName') ?? getName('applicationId') ?? getName('tag'),
    seconds: getNumber('seconds'),
    nanos: getNumber('nanos') ?? 0,
    isEpoch: true,
  };
}

/** The line before the marker's, if it is a header of the `long` layout. */
function findLongHeader({ before, lineBefore }: MarkerMatch): string {
  const above = before
    .slice(0, before.length - lineBefore.length)
    .slice(-PREFIX_CHARACTERS)
    .trimEnd();
  return above.endsWith(' ]') ? `${above.slice(Math.max(0, above.lastIndexOf('[ ')))} ` : '';
}

export class PrefixReader {
  private lastSeconds?: number;
  private hasLeapDay = false;
  /** The sum of relative timestamps since the first GC line that has one. */
  private relativeMs?: number;

  /** Takes all text in order, since the deltas of lines that are not about the GC count too. */
  advanceRelativeClock(text: string): void {
    if (this.relativeMs === undefined) return;
    for (const [, deltaMs] of text.matchAll(RELATIVE_DELTAS)) this.relativeMs += Number(deltaMs);
  }

  /** `prefix` is the line up to the message. */
  read(markerMatch: MarkerMatch, prefix: string): LogPrefix {
    if (/"message": ?"$/.test(prefix)) return parseExportedPrefix(markerMatch.before);
    // biome-ignore lint/suspicious/noControlCharactersInRegex: `logcat -v color` writes these
    const plain = prefix.replace(/\x1b\[[\d;]{0,20}m/g, '').replace(/^[\s>]+/, '');
    const text = (plain || findLongHeader(markerMatch)).replace(/\s+/g, ' ').slice(-PREFIX_CHARACTERS);
    const [clock, seconds] = [CLOCK_STAMP.exec(text), SECONDS_STAMP.exec(text)];
    const stamp = clock ?? seconds ?? RELATIVE_STAMP.exec(text);
    const rest = stamp ? text.slice(stamp.index + stamp[0].length) : text;
    const { pid, tid, name } = LAYOUTS.find((layout) => layout.test(rest))?.exec(rest)?.groups ?? {};
    const identity = { pid: parseOptionalNumber(pid), tid: parseOptionalNumber(tid), name: parseProcessName(name) };
    if (clock)
      return { ...identity, stamp: clock[0], seconds: this.resolveSeconds(clock), nanos: parseNanos(clock[7]) };
    if (!stamp) return identity;
    if (!seconds) {
      this.relativeMs ??= 0;
      return { ...identity, seconds: Math.floor(this.relativeMs / 1000), nanos: (this.relativeMs % 1000) * 1e6 };
    }
    const wholeSeconds = Number(seconds[1]);
    return {
      ...identity,
      seconds: wholeSeconds,
      nanos: parseNanos(seconds[2]),
      isEpoch: wholeSeconds > FIRST_EPOCH_SECONDS,
    };
  }

  /** A stamp without its year, or its date, is taken to be the one nearest to the line before. */
  private resolveSeconds([, year, month, day, hours, minutes, seconds]: RegExpExecArray): number {
    let time = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
    if (month) time += Date.UTC(Number(year ?? PLAIN_YEAR), Number(month) - 1, Number(day)) / 1000;
    if (!year) {
      this.hasLeapDay ||= month === '02' && day === '29';
      if (this.hasLeapDay && Number(month) > 2) time += DAY_SECONDS;
      const period = month ? YEAR_SECONDS : DAY_SECONDS;
      time += period * Math.round(((this.lastSeconds ?? time) - time) / period);
    }
    this.lastSeconds = time;
    return time;
  }
}
