/** What log collectors put around a line: kubectl, Docker, Docker Compose, journald and syslog. */

const DOCKER_LINE = /^\{"log":.*\}\r?$/gm;
const SOURCE_PATTERNS = [
  // kubectl logs --prefix
  /^\[(pod\/\S+)\] /,
  // journald and syslog. The pid is left out: a restart is detected from the lines themselves.
  /(?:^| )(\S+ [^\s[]+)\[\d+\]: /,
  // Docker Compose, perhaps in colour
  /^(?:\W\[[\d;]+m)?([\w.-]+) +\| /,
];
const ISO_TIMESTAMP = /(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9}))?(Z|[+-]\d\d:?\d\d)/;
const MAX_PREFIX_CHARACTERS = 400;

function unwrapDockerLine(line: string): string {
  try {
    const { log, time } = JSON.parse(line);
    return `${time} ${log.trimEnd()}`;
  } catch {
    return line;
  }
}

/** Rewrites a chunk as plain lines that each end in a line feed. */
export function normalizeLines(chunk: string): string {
  const text = chunk.includes('\n') ? chunk : chunk.replaceAll('\r', '\n');
  const plain = text.includes('{"log":') ? text.replace(DOCKER_LINE, unwrapDockerLine) : text;
  // Go's JSON encoder, which most log shippers use, escapes ">".
  return plain.includes('\\u003e') ? plain.replaceAll('\\u003e', '>') : plain;
}

export function slicePrefix(text: string, lineStart: number, messageStart: number): string {
  return text.slice(lineStart, Math.min(messageStart, lineStart + MAX_PREFIX_CHARACTERS));
}

/** The container or unit that wrote the line, or '' if `prefix` names none. */
export function parseSourceName(prefix: string): string {
  for (const pattern of SOURCE_PATTERNS) {
    const match = pattern.exec(prefix);
    if (match) return match[1];
  }
  return '';
}

/** Milliseconds since 1970 of the first timestamp that has a time zone, or NaN. */
export function parseWallClockMs(prefix: string): number {
  const match = ISO_TIMESTAMP.exec(prefix);
  if (!match) return Number.NaN;
  return Date.parse(`${match[1]}T${match[2]}${match[4]}`) + Number(`0.${match[3] ?? 0}`) * 1000;
}
