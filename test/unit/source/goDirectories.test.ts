import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readToolchainVersion } from '../../../src/source/lookup/goDirectories';
import { createDirectory } from './fileSystem';

test("only a Go installation's files have a toolchain version", async () => {
  const root = createDirectory({ 'go/VERSION': 'go1.26.1\ntime 2026-03-05\n', 'app/VERSION': '2.0.0\n' });
  expect(await readToolchainVersion(join(root, 'go/src/net/http/server.go'))).toBe('go1.26.1');
  expect(await readToolchainVersion(join(root, 'app/src/main.go'))).toBeUndefined();
});
