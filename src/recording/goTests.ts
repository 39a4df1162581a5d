/** Finds the tests, benchmarks and their literally named subtests in Go source, and selects one for `go test`. */
export interface GoTest {
  /** As `go test -v` prints it: `TestA/empty_input`. */
  name: string;
  /** Of its declaration, or of its `Run` call. */
  offset: number;
}

const INTERPRETED_STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const RAW_STRING = '`[^`]*`';

/** Comments and literals are tokens too, so that nothing inside them is matched. */
const TOKEN = new RegExp(
  [
    String.raw`//.*|/\*[^]*?\*/|'(?:[^'\\\n]|\\.)*'|${INTERPRETED_STRING}|${RAW_STRING}`,
    // Go's rule: the prefix, then anything but a lowercase letter. TestMain takes a *testing.M, and is not a test.
    String.raw`^func\s+(?<test>(?:Test|Benchmark)(?!\p{Ll})[\p{L}\p{N}_]*)\s*\(\s*(?<parameter>\w+)?\s*\*(?:\w+\.)?[TB]\s*\)`,
    String.raw`^(?<declaration>func)\b`,
    String.raw`\b(?<receiver>\w+)\.Run\((?:\s*(?<literal>${INTERPRETED_STRING}|${RAW_STRING})\s*,(?:\s*func(?=\((?<inner>\w+)\s))?)?`,
    '[()]',
  ].join('|'),
  'gmu',
);

interface TestScope {
  /** Undefined if it is computed at run time. */
  name?: string;
  /** The name of its `*testing.T` or `*testing.B`. */
  parameter?: string;
  /** The parenthesis depth outside its `Run` call. */
  depth: number;
}

/** The testing package replaces spaces with underscores. Undefined for names that it would escape. */
function parseSubtestName(literal: string | undefined): string | undefined {
  const text = literal?.slice(1, -1);
  if (!text || (literal?.startsWith('"') && text.includes('\\')) || /\p{C}/u.test(text)) return undefined;
  return text.replace(/\s/g, '_');
}

export function findGoTests(text: string): GoTest[] {
  const tests: GoTest[] = [];
  const nameCounts = new Map<string, number>();
  let scopes: TestScope[] = [];
  let depth = 0;
  for (const { 0: token, index: offset, groups = {} } of text.matchAll(TOKEN)) {
    const { test, parameter, declaration, receiver, literal, inner } = groups;
    const parent = scopes.at(-1);
    if (test || declaration) {
      depth = 0;
      scopes = test ? [{ name: test, parameter, depth: Number.NEGATIVE_INFINITY }] : [];
      if (test) tests.push({ name: test, offset });
    } else if (receiver && receiver === parent?.parameter) {
      const subtestName = parseSubtestName(literal);
      let name = parent.name && subtestName && `${parent.name}/${subtestName}`;
      if (name) {
        const duplicateCount = nameCounts.get(name) ?? 0;
        nameCounts.set(name, duplicateCount + 1);
        if (duplicateCount > 0) name += `#${String(duplicateCount).padStart(2, '0')}`;
        tests.push({ name, offset });
      }
      scopes.push({ name, parameter: inner, depth: depth++ });
    } else if (receiver || token === '(') depth++;
    else if (token === ')' && --depth === parent?.depth) scopes.pop();
  }
  return tests;
}

export function isBenchmark(name: string): boolean {
  return name.startsWith('Benchmark');
}

/** The flags that run `name` alone, once. `go test` matches each slash-separated element with its own pattern. */
export function buildSelectionFlags(name: string): string[] {
  const pattern = name
    .split('/')
    .map((element) => `^${element.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`)
    .join('/');
  return [...(isBenchmark(name) ? ['-run=^$', `-bench=${pattern}`, '-benchmem'] : [`-run=${pattern}`]), '-count=1'];
}
