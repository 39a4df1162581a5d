import { expect, test } from 'vitest';
import { createResult } from '../../../src/mcp/result';

test('huge names and deep stacks are truncated, and keep their file name and line', () => {
  const frame = { function: '"'.repeat(100_000), file: `${'目'.repeat(100_000)}/main.go`, line: 7 };
  const rows = Array(50).fill({ stack: Array(500).fill(frame) });
  const result = createResult({ fields: { frame }, list: { name: 'rows', rows, offset: 10, limit: 50 } });
  const { data, page, isTruncated } = result.structuredContent;
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(20_000);
  expect(data.rows[0].stack[0].location).toMatch(/….*\/main\.go:7$/);
  expect(page.nextOffset).toBe(10 + data.rows.length);
  expect(isTruncated).toBe(true);
});
