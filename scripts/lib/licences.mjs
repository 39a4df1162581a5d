import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function readLicenceNotice(directory) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  const texts = readdirSync(directory)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(directory, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} is bundled, but states no licence.`);
  if (texts.length === 0) {
    texts.push(
      `By ${author?.name ?? author}. The package has no licence file: see https://spdx.org/licenses/${license}`,
    );
  }
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** The licence of each package that one of the bundles' input files belongs to. */
export function collectLicences(inputPaths) {
  const directories = inputPaths.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(directories)].sort().map(readLicenceNotice);
  return `${['GC Lens includes the following software.', ...notices].join(`\n\n${'-'.repeat(80)}\n`)}\n`;
}
