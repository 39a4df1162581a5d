// Runs inside VS Code's extension host, in a workspace that holds the sample project.
import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  commands,
  extensions,
  Position,
  Range,
  TabInputCustom,
  Uri,
  ViewColumn,
  WorkspaceEdit,
  window,
  workspace,
} from 'vscode';

declare const GO_PATH: string;

const SHOP = 'shop-1.26.trace';
const extension = extensions.getExtension('gc-lens.gc-lens');
const getFileUri = (name) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
const openFile = (name, column?) =>
  commands.executeCommand('vscode.open', getFileUri(name), { preview: false, viewColumn: column });

function writeWorkspaceFile(name, content) {
  mkdirSync(dirname(getFileUri(name).fsPath), { recursive: true });
  writeFileSync(getFileUri(name).fsPath, content);
}

const readWorkspaceFile = (name) => readFileSync(getFileUri(name).fsPath);

async function waitUntil(check) {
  for (const deadline = Date.now() + 30_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

function listTabs() {
  const all = window.tabGroups.all.flatMap((group) => group.tabs);
  return all.map(({ label, input }) => `${label} in ${input instanceof TabInputCustom ? 'GC Lens' : 'text'}`);
}

/** The hints of a file, by one-based line. */
async function getHints(name) {
  const { uri, lineCount } = await workspace.openTextDocument(getFileUri(name));
  const found = await commands.executeCommand('vscode.executeInlayHintProvider', uri, new Range(0, 0, lineCount, 0));
  return Object.fromEntries(found.map(({ position, label }) => [position.line + 1, label[0].value]));
}

async function getLenses(name) {
  const { uri } = await workspace.openTextDocument(getFileUri(name));
  const found = await commands.executeCommand('vscode.executeCodeLensProvider', uri);
  return Object.fromEntries(found.map(({ range, command }) => [range.start.line + 1, command.title]));
}

async function openShopBesideSource(trace = SHOP) {
  await openFile(trace);
  await openFile('main.go', ViewColumn.Two);
  await waitUntil(async () => assert.match((await getHints('main.go'))[99], /^GC 2\.6\d s · 782 assist waits$/));
}

const scenarios = {
  async 'every declared command is registered'() {
    await extension.activate();
    const registered = await commands.getCommands();
    for (const { command } of extension.packageJSON.contributes.commands) assert(registered.includes(command), command);
  },

  async "files with a trace's name open in GC Lens, and closing them ends their threads"() {
    const countThreads = () => process.report.getReport().workers.length;
    const before = countThreads();
    const names = ['trace.out', 'a.trace', 'my-trace-2.out', 'a.jfr'];
    for (const name of names) {
      writeWorkspaceFile(name, readWorkspaceFile(SHOP));
      await openFile(name);
    }
    await waitUntil(() =>
      assert.deepEqual(
        listTabs(),
        names.map((name) => `${name} in GC Lens`),
      ),
    );
    await waitUntil(() => assert.equal(countThreads(), before + names.length));
    await commands.executeCommand('workbench.action.closeAllEditors');
    await waitUntil(() => assert.equal(countThreads(), before));
  },

  async 'text that only has such a name goes to the text editor, but not a trace that was saved as text'() {
    writeWorkspaceFile('error.trace', 'Could not enable tracing: tracing is already enabled\n');
    await openFile('error.trace');
    await waitUntil(() => assert.deepEqual(listTabs(), ['error.trace in text']));
    await openFile('mangled.trace');
    await waitUntil(() => assert.deepEqual(listTabs(), ['error.trace in text', 'mangled.trace in GC Lens']));
  },

  async 'a trace of any name opens on request, in one tab'() {
    writeWorkspaceFile('renamed.bin', readWorkspaceFile(SHOP));
    await commands.executeCommand('gcLens.open', getFileUri('renamed.bin'));
    await commands.executeCommand('gcLens.showGcProfile');
    await commands.executeCommand('gcLens.open', getFileUri(SHOP));
    await openFile(SHOP);
    await waitUntil(() => assert.deepEqual(listTabs(), ['renamed.bin in GC Lens', `${SHOP} in GC Lens`]));
  },

  async "costly lines get hints, lenses and hovers, and another program's main.go gets none"() {
    writeWorkspaceFile('other/go.mod', 'module example.com/other\n');
    writeWorkspaceFile('other/main.go', readWorkspaceFile('main.go'));
    await openShopBesideSource();
    assert.match((await getLenses('main.go'))[98], /^GC 2\.6\d s · 79%/);
    const [hover] = await commands.executeCommand(
      'vscode.executeHoverProvider',
      getFileUri('main.go'),
      new Position(98, 9),
    );
    assert.match(hover.contents[0].value, /assist wait \|.*2\.27 s \|.*782/);
    assert.deepEqual(await getHints('other/main.go'), {});
  },

  async 'hints move with unsaved edits, obey their switch, and go when the trace closes'() {
    await openShopBesideSource();
    const edit = new WorkspaceEdit();
    edit.insert(getFileUri('main.go'), new Position(50, 0), '\t// One.\n\t// Two.\n');
    await workspace.applyEdit(edit);
    await waitUntil(async () => assert.match((await getHints('main.go'))[101], /782 assist waits/));
    assert.equal((await getHints('main.go'))[99], undefined);
    const undo = new WorkspaceEdit();
    undo.delete(getFileUri('main.go'), new Range(50, 0, 52, 0));
    await workspace.applyEdit(undo);

    await commands.executeCommand('gcLens.toggleHints');
    await waitUntil(async () => assert.deepEqual([await getHints('main.go'), await getLenses('main.go')], [{}, {}]));
    await commands.executeCommand('gcLens.toggleHints');
    await waitUntil(async () => assert.match((await getHints('main.go'))[99], /782 assist waits/));

    await window.tabGroups.close(window.tabGroups.all[0].tabs[0]);
    await waitUntil(async () => assert.deepEqual(await getHints('main.go'), {}));
  },

  async 'hints follow the active trace, and a rewritten one'() {
    const assertHintsChanged = async () => assert.match((await getHints('main.go'))[99], /^GC (?!.*782)/);
    writeWorkspaceFile('run.trace', readWorkspaceFile(SHOP));
    await openShopBesideSource('run.trace');
    await openFile('shop-1.22.trace', ViewColumn.One);
    await waitUntil(assertHintsChanged);
    await openShopBesideSource('run.trace');
    copyFileSync(getFileUri('shop-1.22.trace').fsPath, getFileUri('run.trace').fsPath);
    await waitUntil(assertHintsChanged);
  },

  async 'Go tests and an Android dump get a lens'() {
    writeWorkspaceFile('a_test.go', 'package main\n\nfunc TestA(t *testing.T) {}\nfunc helper() {}\n');
    assert.deepEqual(await getLenses('a_test.go'), { 3: 'Trace' });
    writeWorkspaceFile(
      'anr.txt',
      `${'filler\r\n'.repeat(15_000)}Dumping cumulative Gc timings\r\n*** ART internal metrics ***\r\n`,
    );
    assert.deepEqual(Object.keys(await getLenses('anr.txt')), ['1']);
  },

  async 'a recorded test is rerun with other GC settings, in a directory of runs'() {
    const settings = workspace.getConfiguration('gcLens');
    await settings.update('goPath', GO_PATH);
    await settings.update('testRuns', 2);
    writeWorkspaceFile('rerun/go.mod', 'module rerun\n');
    const body = 'os.WriteFile("env.txt", []byte(os.Getenv("GOGC")+" "+os.Getenv("GOMEMLIMIT")), 0600)';
    writeWorkspaceFile(
      'rerun/a_test.go',
      `package a\nimport ("os"; "testing")\nfunc TestA(t *testing.T) { ${body} }\n`,
    );
    await commands.executeCommand('gcLens.recordTest', getFileUri('rerun/a_test.go'), 'TestA');
    await waitUntil(() => assert.deepEqual(listTabs(), ['run-1.trace in GC Lens']));
    const { uri } = window.tabGroups.all.flatMap((group) => group.tabs)[0].input as TabInputCustom;
    await commands.executeCommand('gcLens.rerunWithSettings', uri, { gogc: 'off', memoryLimitBytes: 2 ** 28 });
    assert.equal(String(readWorkspaceFile('rerun/env.txt')), 'off 268435456');
    await waitUntil(() => assert.equal(listTabs().length, 2));
  },
};

export async function run() {
  const results = {};
  for (const [name, scenario] of Object.entries(scenarios)) {
    results[name] = await scenario().then(
      () => 'passed',
      (error) => error.stack,
    );
    await workspace.saveAll();
    await commands.executeCommand('workbench.action.closeAllEditors');
  }
  writeWorkspaceFile('results.json', JSON.stringify(results));
}
