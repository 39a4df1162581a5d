import type { Source } from '../format';
import { readBytes } from '../source';

export const HEADER_BYTES = 16;
export const OLDEST_FORMAT = 7;
export const FIRST_V2_FORMAT = 22;
export const NEWEST_FORMAT = 26;

export interface Header {
  offset: number;
  /** The 22 of "go 1.22 trace". It names the format, not the toolchain. */
  version: number;
}

const HEADER_SUFFIX = Buffer.from(' trace\0\0\0');
const SEARCH_BYTES = 4 * 2 ** 20;

/** Finds headers at any offset, since users save traces under HTTP headers or program output, or append them. */
export function findHeaders(bytes: Buffer): Header[] {
  const headers: Header[] = [];
  for (let at = bytes.indexOf(HEADER_SUFFIX); at >= 0; at = bytes.indexOf(HEADER_SUFFIX, at + 1)) {
    const match = /go 1\.(\d{1,2})$/.exec(bytes.toString('latin1', Math.max(0, at - 7), at));
    if (match) headers.push({ offset: at - match[0].length, version: Number(match[1]) });
  }
  return headers;
}

export function findAllHeaders(source: Source): Header[] {
  const headers: Header[] = [];
  for (let base = 0; base < source.sizeBytes; base += SEARCH_BYTES) {
    for (const { offset, version } of findHeaders(readBytes(source, base, SEARCH_BYTES + HEADER_BYTES))) {
      if (offset < SEARCH_BYTES) headers.push({ offset: base + offset, version });
    }
  }
  return headers;
}

const LAST_RELEASE: Record<number, number> = { 11: 18, 19: 20, 23: 24, 26: 27 };

/** The Go releases that write this format. */
export function getGoReleases(version: number): string {
  return version in LAST_RELEASE ? `Go 1.${version}–1.${LAST_RELEASE[version]}` : `Go 1.${version}`;
}
