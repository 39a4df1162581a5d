import { expect, test } from 'vitest';
import { formatFindingMarkdown } from '../../../src/text/markdown';

test("a finding's Markdown has its evidence and symptoms, and text from the trace stays text", () => {
  const finding = {
    id: 'allocation-hotspot',
    severity: 'high',
    headline: '[a](http://example.test) @user\n# at main.go:99',
    advice: 'Reuse it.',
    frame: { function: 'main.(*T).`x', file: '/src/main.go', line: 99 },
    chart: {
      xUnit: 'ns',
      yUnit: 'bytes',
      series: [
        {
          label: 'Live heap',
          points: [
            { x: 1e9, y: 2 ** 20 },
            { x: 2e9, y: 2 ** 30 },
          ],
        },
      ],
    },
    evidence: [
      { label: 'Longest stall', link: { to: 'timeline', range: { fromNs: 1e9, toNs: 1.5e9 } } },
      { label: 'Profile', link: { to: 'profile', kind: 'gc' } },
    ],
  };
  const symptom = { headline: 'Slow requests.', detail: 'p99 is 80 ms.', evidence: [] };
  expect(formatFindingMarkdown(finding, [symptom], ['a.trace', 'Go 1.26'])).toMatchInlineSnapshot(`
    "### \\[a\\](http:&#8203;//example.test) @&#8203;user\\\\u000a#&#8203; at main.go:99

    **Fix:** Reuse it.

    - Source: \`\` main.(*T).\`x \`\` at \`/src/main.go:99\`
    - Longest stall: 1.000000 s to 1.500000 s
    - Live heap: from 1.00 MiB at 1.00 s to 1.00 GiB at 2.00 s

    **Symptom:** Slow requests.

    p99 is 80 ms.

    GC Lens finding \`allocation-hotspot\` (high) in a.trace · Go 1.26
    "
  `);
});
