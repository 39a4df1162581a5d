/**
 * Finds marker strings in a text of any size. Whole chunks are searched, and only what lies around
 * a marker is split into lines: splitting every line of a bugreport would take longer than all the rest.
 */
import type { ReadContext, Source } from '../format';
import { readTextChunks } from '../text';

/** A reader sees at least this much after a marker. A dump's GC section is under 20 KB, and a stack under 50. */
const LOOKAHEAD_CHARACTERS = 2 ** 17;
const LOOKBEHIND_CHARACTERS = 2 ** 12;
const LINE_CHARACTERS = 2 ** 9;
/**
 * The parts of markers that are searched for. V8 finds a short text by `memchr` for its first letter, so with a rare
 * one, all of these together take under half the time of one pattern of all markers.
 */
const ANCHORS = [
  'Gc',
  'GC f',
  'Cmd l',
  'K THR',
  'RT in',
  '<art_',
  'k_wri',
  'Garb',
  'Flip',
  'Refere',
  'WeakG',
  'UntilA',
];

function isLineEnd(code: number): boolean {
  return code === 10 || code === 13;
}

/** With single spaces, and without indents, quote marks or a log's prefix. */
export function normalizeLine(line: string): string {
  return line
    .slice(0, LINE_CHARACTERS)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replace(/^[ >]*(?:[\d-]{5,10} [\d:.]{12,18} .{1,80}?: )?/, '')
    .trim();
}

/** The surroundings of a marker. Its texts are slices of chunks, which are joined only if a reader looks that far. */
export class MarkerMatch {
  /** From the marker to the next, or as far as a reader may look. */
  section: string;

  /** `start` is as much of the section as lies in the marker's chunk. */
  constructor(
    readonly marker: string,
    readonly before: string,
    private readonly start: string,
  ) {
    this.section = start;
  }

  /** The marker's line, up to the marker. */
  get lineBefore(): string {
    const { before } = this;
    const limit = Math.max(0, before.length - LINE_CHARACTERS);
    let from = before.length;
    while (from > limit && !isLineEnd(before.charCodeAt(from - 1))) from--;
    return before.slice(from);
  }

  /** The marker's line, from the marker on. */
  get lineAfter(): string {
    const text = (this.start.length < LINE_CHARACTERS ? this.section : this.start).slice(0, LINE_CHARACTERS);
    const end = text.search(/[\r\n]/);
    return end < 0 ? text : text.slice(0, end);
  }

  /** The section's lines after the marker's own, normalized. */
  *readLines(): Generator<string> {
    const lines = this.section.matchAll(/[^\r\n]+/g);
    lines.next();
    for (const [raw] of lines) {
      const line = normalizeLine(raw);
      if (line) yield line;
    }
  }
}

/** What to do at each marker. Markers are plain text, and none begins another. */
export type MarkerHandlers = Record<string, (markerMatch: MarkerMatch) => void>;

/** In order of position. */
function createMarkerFinder(markers: string[]): (text: string) => { marker: string; at: number }[] {
  const getAnchor = (marker: string): string => ANCHORS.find((anchor) => marker.includes(anchor)) ?? marker;
  const groups = [...new Set(markers.map(getAnchor))].map((anchor) => ({
    anchor,
    own: markers.filter((marker) => getAnchor(marker) === anchor),
  }));
  return (text) => {
    const found: { marker: string; at: number }[] = [];
    for (const { anchor, own } of groups) {
      for (let anchorAt = text.indexOf(anchor); anchorAt >= 0; anchorAt = text.indexOf(anchor, anchorAt + 1)) {
        for (const marker of own) {
          const at = anchorAt - marker.indexOf(anchor);
          if (at >= 0 && text.startsWith(marker, at)) found.push({ marker, at });
        }
      }
    }
    return found.sort((a, b) => a.at - b.at);
  };
}

function getLookbehind(earlier: string, text: string, end: number): string {
  if (end >= LOOKBEHIND_CHARACTERS) return text.slice(end - LOOKBEHIND_CHARACTERS, end);
  return earlier.slice(end - LOOKBEHIND_CHARACTERS) + text.slice(0, end);
}

/** `onText` gets the whole text in order: a section after its own handler has run, and before the next one's. */
export async function scanText(
  source: Source,
  handlers: MarkerHandlers,
  onText: (text: string) => void,
  progress: ReadContext['progress'],
): Promise<void> {
  const findMarkers = createMarkerFinder(Object.keys(handlers));
  /** The last marker, while its section may go on. */
  let pending: MarkerMatch | undefined;
  let earlier = '';

  const flush = (): void => {
    if (!pending) return;
    handlers[pending.marker](pending);
    onText(pending.section);
    pending = undefined;
  };

  for (const { text, end } of readTextChunks(source)) {
    const found = findMarkers(text);
    if (pending) pending.section += text.slice(0, found[0]?.at);
    else onText(text.slice(0, found[0]?.at));
    for (const [index, { marker, at }] of found.entries()) {
      flush();
      pending = new MarkerMatch(marker, getLookbehind(earlier, text, at), text.slice(at, found[index + 1]?.at));
    }
    if (pending && pending.section.length > LOOKAHEAD_CHARACTERS) flush();
    earlier = getLookbehind(earlier, text, text.length);
    await progress(end / source.sizeBytes);
  }
  flush();
}
