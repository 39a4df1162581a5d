import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { root } from '../../../scripts/lib/vsix.mjs';

/** A temporary directory, whose `workspace` holds `files`: paths in it, each with the project path that it copies. */
export function createScratch(files) {
  // The native function also expands the 8.3 names that TEMP can have on Windows.
  const directory = realpathSync.native(mkdtempSync(join(tmpdir(), 'gc-lens-')));
  const workspace = join(directory, 'shop');
  mkdirSync(workspace);
  for (const [name, source] of Object.entries(files)) {
    cpSync(resolve(root, source), join(workspace, name), { recursive: true });
  }
  const remove = () => rmSync(directory, { recursive: true, force: true, maxRetries: 10 });
  return { workspace, profile: join(directory, 'profile'), remove };
}
