// Wraps the extension's entry point in the benchmark's VS Code. It times the activation and every block of
// the extension host's main thread, and writes them beside itself as lines of JSON.
const { appendFileSync } = require('node:fs');
const { join } = require('node:path');

const TICK_MS = 2;

function note(entry) {
  appendFileSync(join(__dirname, 'host.jsonl'), `${JSON.stringify({ atMs: Date.now(), ...entry })}\n`);
}

const loadStartMs = performance.now();
const extension = require('./watched.js');
const loadMs = performance.now() - loadStartMs;

exports.activate = (context) => {
  let lastMs = performance.now();
  extension.activate(context);
  note({ activationMs: loadMs + performance.now() - lastMs });
  lastMs = performance.now();
  setInterval(() => {
    const holdMs = performance.now() - lastMs;
    if (holdMs > 2 * TICK_MS) note({ holdMs });
    lastMs = performance.now();
  }, TICK_MS).unref();
};
