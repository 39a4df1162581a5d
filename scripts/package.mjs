// Leaves the extension's .vsix at the top of the project. vsce runs the build first.
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { buildDetailsPage } from './lib/detailsPage.mjs';
import { root, vsixPath } from './lib/vsix.mjs';

const MAX_BYTES = 2_000_000;

/** Writes the details page's version of the Markdown file `name`, and returns its path in the project. */
function writeDetailsPage(name, options) {
  const readText = (path) => readFileSync(join(root, path), 'utf8');
  const outputPath = `.package/${name}`;
  mkdirSync(join(root, '.package'), { recursive: true });
  writeFileSync(join(root, outputPath), buildDetailsPage(name, readText, options));
  return outputPath;
}

await createVSIX({
  cwd: root,
  packagePath: vsixPath,
  readmePath: writeDetailsPage('README.md', { appendsLinkedPages: true }),
  changelogPath: writeDetailsPage('CHANGELOG.md', { appendsLinkedPages: false }),
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
const { size } = statSync(vsixPath);
if (size > MAX_BYTES) throw new Error(`The package takes ${size} bytes, and must stay under ${MAX_BYTES}.`);
