// Bundles every entry point into dist/. With --watch, rebuilds on each change.
import { rmSync, writeFileSync } from 'node:fs';
import { context } from 'esbuild';
import { collectLicences } from './lib/licences.mjs';

const watch = process.argv.includes('--watch');
const common = {
  bundle: true,
  outdir: 'dist',
  sourcemap: watch,
  minifySyntax: true,
  metafile: true,
  logLevel: 'warning',
};

/** The extension runs in VS Code's own Node.js, and shares its code with the command line. */
const forNode = { ...common, platform: 'node', target: 'node22', external: ['vscode'] };

const bundles = [
  // Minified, since the extension host's main thread waits while they are parsed.
  {
    ...forNode,
    minify: !watch,
    entryPoints: { extension: 'src/extension.ts', 'hint-client': 'src/source/client/languageClient.ts' },
  },
  // Minified, since most of each is a library and the package has a size limit.
  { ...forNode, minify: !watch, entryPoints: { mcp: 'src/mcp/main.ts', recorder: 'src/recording/jobMain.ts' } },
  {
    ...forNode,
    entryPoints: {
      'hint-server': 'src/source/server/main.ts',
      cli: 'src/cli/launcher.ts',
      'cli-main': 'src/cli/main.ts',
      engine: 'src/engine/worker.ts',
      'go-decoder': 'src/formats/go/decoderThread.ts',
      'jfr-decoder': 'src/formats/jfr/workerPhases/decoderThread.ts',
    },
  },
  {
    ...common,
    minify: !watch,
    platform: 'browser',
    target: 'chrome122',
    loader: { '.ttf': 'file' },
    entryPoints: { webview: 'webview/main.tsx' },
  },
];

rmSync('dist', { recursive: true, force: true });
const inputs = [];
for (const options of bundles) {
  const bundler = await context(options);
  inputs.push(...Object.keys((await bundler.rebuild()).metafile.inputs));
  await (watch ? bundler.watch() : bundler.dispose());
}
writeFileSync('dist/third-party-licences.txt', collectLicences(inputs));
if (watch) console.log('Watching for changes');
