import { expect, test } from 'vitest';
import { annotateDocument } from '../../../src/source/server/annotations';
import {
  formatAllocationLabel,
  formatHintLabel,
  formatHoverMarkdown,
  formatLensTitle,
  formatLineHover,
} from '../../../src/source/server/labels';

const SOURCE = `package main

func serve() {
	run(func() { render() })
	log()
}

func render() {
	keep(make([]byte, 1e6))
}
`;

function createCost(name, line, gcNs, ownNs) {
  return {
    frame: { function: name, file: 'main.go', line },
    gcNs,
    ownNs,
    categories: [{ name: 'assist wait', ns: gcNs, count: 1840 }],
    worst: [{ fromNs: 1e9, toNs: 1.012e9, category: 'assist wait', span: 7, lane: 'track:3' }],
  };
}

const LINES = [
  createCost('main.render', 9, 2.1e9, 2.1e9),
  createCost('main.serve', 4, 2.1e9, 0),
  createCost('main.serve.func1', 4, 2e9, 0),
  createCost('main.serve', 5, 1e6, 1e6),
];
const COSTS = {
  traceName: 'a.trace',
  selection: {},
  recordedText: SOURCE,
  totalGcNs: 3e9,
  allocations: [],
  lines: LINES,
  functions: LINES.slice(0, 3),
};

function getAnnotations(text, costs = COSTS) {
  const { lines, functions } = annotateDocument(costs, text);
  return [
    ...lines.map(({ lineIndex, cost: createCost }) => `${lineIndex + 1}: ${formatHintLabel(createCost)}`),
    ...functions.map(
      ({ lineIndex, cost: createCost }) => `above ${lineIndex + 1}: ${formatLensTitle(createCost, costs)}`,
    ),
  ];
}

const getHintLines = (text, costs) => getAnnotations(text, costs).map((label) => label.split(':')[0]);

test('costly lines and functions are marked, cheap ones are not, and nothing counts twice', () => {
  expect(getAnnotations(SOURCE)).toEqual([
    '4: GC 2.10 s in calls',
    '9: GC 2.10 s · 1,840 assist waits',
    'above 3: GC 2.10 s · 70% of all time lost to GC',
    'above 8: GC 2.10 s · 70% of all time lost to GC',
  ]);
});

test('hints move with edits, stay on an edited line, and go with a deleted one', () => {
  expect(getHintLines(SOURCE.replace('func render', '// One.\n// Two.\nfunc render'))).toEqual([
    '4',
    '11',
    'above 3',
    'above 10',
  ]);
  expect(getHintLines(SOURCE.replace('1e6', '1e3').replaceAll('\n', '\r\n'))).toEqual(['4', '9', 'above 3', 'above 8']);
  expect(getHintLines(SOURCE.replace(/\tkeep.*\n/, ''))).toEqual(['4', 'above 3', 'above 8']);
});

test('a file that changed before the trace was opened gets no hints on the wrong lines', () => {
  const changed = `// One.\n// Two.\n// Three.\n${SOURCE}`;
  expect(getHintLines(changed, { ...COSTS, recordedText: changed })).toEqual([]);
});

test('names from a trace cannot end a link or start one', () => {
  const name = 'x) [run](command:evil) <b>%22\n\n# big';
  const hostile = { ...createCost(name, 9, 1e9, 1e9), categories: [{ name, ns: 1, count: 1 }] };
  const markdown = formatHoverMarkdown(hostile, { ...COSTS, traceName: name, selection: { scope: { title: name } } });
  const links = [...markdown.matchAll(/(?<!\\)\]\(([^)]*)\)/g)].map(([, target]) => new URL(target));
  expect(links.map(({ pathname }) => pathname)).toEqual(['gcLens.follow', 'gcLens.follow']);
  expect(markdown).not.toMatch(/(?<!\\)<b|^# big/m);
  // VS Code decodes the query twice.
  expect(JSON.parse(decodeURIComponent(decodeURIComponent(links[1].search.slice(1))))[0].page.args.function).toBe(name);
});

const createAllocation = (name, line, fraction) => ({
  frame: { function: name, file: 'main.go', line },
  bytes: fraction * 2 ** 30,
  fraction,
  causedNs: 5e6,
});

test('a line that allocates 1% or more has a hint, which follows edits', () => {
  const allocations = [createAllocation('main.render', 9, 0.5), createAllocation('main.serve', 5, 0.001)];
  const hints = annotateDocument({ ...COSTS, allocations }, `// A new line.\n${SOURCE}`).allocations;
  expect(hints.map(({ lineIndex, cost }) => [lineIndex + 1, formatAllocationLabel(cost)])).toEqual([
    [10, 'allocates 512 MiB · 50%'],
  ]);
});

test('only a line that allocates, in a trusted Go document, offers escape analysis', () => {
  const offersAnalysis = (lineCosts, canExplainEscapes) =>
    formatLineHover({ uri: 'file:///main.go', lineIndex: 8 }, lineCosts, { ...COSTS, canExplainEscapes }).includes(
      'command:gcLens.explainEscape',
    );
  const allocation = createAllocation('main.render', 9, 0.5);
  expect([offersAnalysis({ allocation }, true), offersAnalysis({ cost: LINES[0] }, true)]).toEqual([true, true]);
  expect([offersAnalysis({ allocation }, false), offersAnalysis({ cost: LINES[1] }, true)]).toEqual([false, false]);
});
