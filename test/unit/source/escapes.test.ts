import { expect, test } from 'vitest';
import { explainEscapes, parseEscapes } from '../../../src/source/escape/compiler';

/** Synthetic, in the form of `go build -gcflags=-m=2`. */
const OUTPUT = `# example.com/app
./main.go:7:6: can inline build with cost 20 as: func() *entry { return &entry{} }
./main.go:9:10: &entry{...} escapes to heap in build:
./main.go:9:10:   flow: head ← &{storage for &entry{...}}:
./main.go:9:10:     from &entry{...} (spill) at ./main.go:9:10
./main.go:9:10:     from return head (return) at ./list.go:11:2
./main.go:9:10: &entry{...} escapes to heap in build:
./main.go:9:10:     from other = head (assign) at ./main.go:12:2
./main.go:9:10: &entry{...} escapes to heap
./main.go:14:2: total escapes to heap:
./main.go:14:2:     from &total (address-of) at ./main.go:15:9
./other.go:9:3: buffer escapes to heap:
`;

test("a line's escape has the steps of its first path to the heap", () => {
  const escapes = parseEscapes(OUTPUT, 'main.go', 9);
  expect(escapes.map(({ text }) => text)).toEqual(['&entry{...} escapes to heap']);
  expect(escapes[0].steps.map(({ fileName, line, text }) => `${fileName}:${line} ${text}`)).toEqual([
    'main.go:9 &entry{...} (spill)',
    'list.go:11 return head (return)',
  ]);
  expect(parseEscapes(OUTPUT, 'main.go', 14)[0].text).toBe('total escapes to heap');
  expect(parseEscapes(OUTPUT, 'main.go', 7)).toEqual([]);
});

test('a missing go command names the setting', async () => {
  await expect(explainEscapes('no-such-go-command', 'test/workloads/server/main.go', 1)).rejects.toThrow(
    /gcLens\.goPath/,
  );
});
