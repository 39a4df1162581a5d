// Runs GC Lens beside its peers and prints a Markdown table. `npm run bench -- go jfr` runs only those groups of rows.

import { execFileSync } from 'node:child_process';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { measureEditorRows } from './editorRows.mjs';
import { measureGrowthRows } from './growthRows.mjs';
import { benchDirectory } from './inputs.mjs';
import {
  measureBugreportRows,
  measureCommandRows,
  measureGcLogRows,
  measureGoLoadRows,
  measureJfrRows,
  measurePoolRows,
  measurePprofRows,
  measureScaleRows,
  measureWindowRows,
} from './loadRows.mjs';
import { measureGcLogQueryRows, measureJfrQueryRows, measureQueryRows, measureShapeRows } from './queryRows.mjs';
import { formatSize, formatTableRow, TABLE_HEAD } from './report.mjs';

const GROUPS = {
  go: () => measureGoLoadRows('shop.trace', 'Go 1.26 shop', 2),
  'old-go': () => measureGoLoadRows('shop-1.21.trace', 'Go 1.21 shop', 4),
  pool: measurePoolRows,
  pprof: measurePprofRows,
  jfr: async () => [...(await measureJfrRows()), ...(await measureJfrQueryRows())],
  bugreport: measureBugreportRows,
  'gc-logs': async function* () {
    yield* measureGcLogRows();
    yield* measureGcLogQueryRows();
  },
  scale: measureScaleRows,
  growth: measureGrowthRows,
  window: measureWindowRows,
  commands: measureCommandRows,
  queries: measureQueryRows,
  shapes: measureShapeRows,
  editor: measureEditorRows,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS);
if (!chosen.every((name) => Object.hasOwn(GROUPS, name))) {
  console.error(`Name any of: ${Object.keys(GROUPS).join(', ')}.`);
  process.exit(2);
}

execFileSync(process.execPath, ['scripts/build.mjs'], { stdio: 'inherit' });
console.log(`${availableParallelism()} × ${cpus()[0].model}, ${formatSize(totalmem())}, Node ${process.version}`);
console.log(`Inputs: ${benchDirectory}\n\n${TABLE_HEAD}`);
for (const name of chosen) {
  try {
    for await (const row of await GROUPS[name]()) console.log(formatTableRow(row));
  } catch (error) {
    console.error(`${name} could not be measured: ${error.message}`);
    process.exitCode = 1;
  }
}
