import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { provideGo } from '../../scripts/lib/tools.mjs';
import { useVSCode } from './harness/fixture.mjs';
import type { Workbench } from './harness/index.mjs';

const go = provideGo();
const SERVER_PATH = `../pprof-server${process.platform === 'win32' ? '.exe' : ''}`;
const env = { CGO_ENABLED: '0', GOTOOLCHAIN: 'local', GOPROXY: 'off', GOMAXPROCS: '4' };

let vscode: Workbench;
useVSCode({ files: { '.': 'test/fixtures/pages' }, settings: { 'gcLens.goPath': go }, env }, (launched) => {
  vscode = launched;
  // Also fills Go's build cache, so that the tests do not wait for the standard library.
  const options = { cwd: vscode.workspace, env: { ...process.env, ...env } };
  execFileSync(go, ['build', '-o', SERVER_PATH, './server'], options);
  execFileSync(go, ['test', '-run=^$', '.'], options);
});

/** Includes companions and staging directories. */
const listRecordings = (prefix) =>
  readdirSync(join(vscode.workspace, 'traces')).filter((name) => name.startsWith(prefix));
const waitForTrace = () =>
  vscode.view
    .getByText(/\d+ GCs?/)
    .first()
    .waitFor();
const getRenderLink = () => vscode.view.getByRole('link', { name: /pages\.render pages\.go:31/ }).first();

/** VS Code shows at most three toasts in this time, and a failed recording has two: its progress and its error. */
const TOAST_INTERVAL_MS = 800;

async function recordFromServer(address, duration) {
  await vscode.page.waitForTimeout(TOAST_INTERVAL_MS);
  await vscode.run('GC Lens: Record trace from server…');
  await vscode.answer('(1/2)', address);
  await vscode.answer('(2/2)', duration);
}

function writeTemporaryFile(name, text) {
  writeFileSync(join(vscode.workspace, name), text);
  onTestFinished(() => rmSync(join(vscode.workspace, name)));
}

const formatTestFile = (name, body) =>
  `package pages\n\nimport (\n\t"testing"\n\t"time"\n)\n\nfunc ${name}(t *testing.T) { ${body}; time.Sleep(0) }\n`;

test('a test is recorded from its lens, and after a fix the comparison reports the improvement', async () => {
  const source = join(vscode.workspace, 'pages.go');
  const originalSource = readFileSync(source, 'utf8');
  onTestFinished(() => writeFileSync(source, originalSource));
  await vscode.open('pages_test.go');
  await vscode.lens('Trace').dblclick();
  await waitForTrace();
  await vscode.run('GC Lens: Show GC blocking profile');
  await getRenderLink().waitFor();

  writeFileSync(source, originalSource.replace('\tpage = make([]*node, len(page))\n', ''));
  await vscode.lens('Trace').click();
  await vscode.notification('Compare this recording').getByRole('button', { name: 'Compare', exact: true }).click();
  const panel = vscode.view.getByRole('tabpanel');
  await panel.getByText(/^Better: Allocated per run fell (9\d|over 99)%/).waitFor();
  await panel.getByText(/^The largest change is in pages\.render: its allocation/).waitFor();
  expect(listRecordings('TestServe').map((name) => name.replace(/^[^.]*/, ''))).toEqual([
    '.heap.pprof',
    '.trace',
    '.heap.pprof',
    '.trace',
  ]);
  expect(readdirSync(vscode.workspace).filter((name) => !/\.(go|mod)$/.test(name))).toEqual(['server', 'traces']);
});

test('a sub-benchmark has a lens, and its recording survives a window reload', async () => {
  await vscode.open('bench_test.go');
  const lenses = vscode.page.locator('.codelens-decoration a', { hasText: 'Trace' });
  await expect.poll(() => lenses.count()).toBe(3);
  writeTemporaryFile(
    'slow_test.go',
    `${formatTestFile('TestNothing', '')}\nfunc init() { time.Sleep(5 * time.Second) }\n`,
  );
  await lenses.last().click();
  await vscode.notification('Recording BenchmarkBuffers/').waitFor();
  await vscode.reloadWindow();
  await waitForTrace();
  const [outputName, ...otherNames] = listRecordings('BenchmarkBuffers');
  expect(otherNames).toHaveLength(2);
  expect(readFileSync(join(vscode.workspace, 'traces', outputName), 'utf8').match(/B\/op/g)).toHaveLength(1);
});

test.each([
  [
    'does not compile',
    'TestBroken',
    formatTestFile('TestBroken', 'missing()'),
    /does not build/,
    /undefined:\smissing/,
  ],
  ['is skipped', 'TestSkipped', formatTestFile('TestSkipped', 't.Skip("no database")'), /was skipped/, /no\sdatabase/],
  [
    'needs a build tag',
    'TestTagged',
    `//go:build slow\n\n${formatTestFile('TestTagged', '')}`,
    /build tag/,
    /no\stests\sto\srun/,
  ],
])('a test that %s says so, and leaves no file', async (_, name, text, message, output) => {
  writeTemporaryFile(`${name}_test.go`, text);
  await vscode.open(`${name}_test.go`);
  await vscode.lens('Trace').click();
  await vscode.notification(message).waitFor();
  await vscode.page.locator('.output-view .view-line', { hasText: output }).first().waitFor();
  expect(listRecordings(name)).toEqual([]);
});

test('a test that is cancelled before it writes a trace leaves no file', async () => {
  writeTemporaryFile('wait_test.go', `${formatTestFile('TestWait', '')}\nfunc init() { time.Sleep(time.Minute) }\n`);
  await vscode.open('wait_test.go');
  await vscode.lens('Trace').click();
  await vscode.notification('Recording TestWait').getByRole('button', { name: 'Cancel' }).click();
  await vscode.notification('was cancelled, and left no trace').waitFor();
  expect(listRecordings('TestWait')).toEqual([]);
});

test('a server is recorded, its error response is quoted, a cancel leaves no file, and a reload keeps what arrived', async () => {
  const server = spawn(join(vscode.workspace, SERVER_PATH), { stdio: ['pipe', 'pipe', 'inherit'] });
  onTestFinished(() => server.kill());
  const address = String((await once(server.stdout, 'data'))[0]).trim();

  await recordFromServer(address, '2s');
  await waitForTrace();
  expect(listRecordings('127.0.0.1')).toHaveLength(3);

  await recordFromServer(address, '10m');
  const progress = vscode.notification(/Recording 127.*[KM]iB/);
  await progress.waitFor();
  await recordFromServer(address, '1s');
  await vscode.notification('Could not enable tracing').waitFor();
  await progress.getByRole('button', { name: 'Cancel' }).click();
  await expect.poll(() => listRecordings('127.0.0.1')).toHaveLength(3);

  await vscode.closeAllEditors();
  await recordFromServer(address, '10m');
  await progress.waitFor();
  // The runtime completes a generation of the trace every second.
  await vscode.page.waitForTimeout(3000);
  await vscode.reloadWindow();
  await vscode.notification('reloaded or closed during a recording. The trace holds').waitFor();
  await waitForTrace();
  expect(listRecordings('127.0.0.1')).toHaveLength(4);
});

test("a password with @ and = passes through the extension host's patched http module", async () => {
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Basic ${btoa('dev:p@ss=word')}`) response.writeHead(401).end();
    else response.end(readFileSync('test/fixtures/go/convoy-1.26.trace'));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  await recordFromServer(host, '1s');
  await vscode.notification('USER:PASSWORD@').waitFor();
  await recordFromServer(`https://${host}`, '1s');
  await vscode.notification('instead of https').waitFor();
  await recordFromServer(`dev:p@ss=word@${host}`, '1s');
  await waitForTrace();
});

// Last, since it closes the workspace.
test('with no folder open, the first click records', async () => {
  const directory = join(vscode.workspace, '../elsewhere');
  const { settingsPath } = vscode;
  writeFileSync(
    settingsPath,
    JSON.stringify({ ...JSON.parse(readFileSync(settingsPath, 'utf8')), 'gcLens.recordingsFolder': directory }),
  );
  await vscode.reloadWindow('Workspaces: Close Workspace');
  await vscode.open(join(vscode.workspace, 'pages_test.go').replaceAll('\\', '/'));
  await vscode.lens('Trace').click();
  await waitForTrace();
  expect(readdirSync(directory)).toHaveLength(2);
});
