import type { Memento } from 'vscode';

const STATE_KEY = 'recordedTests';
const MAX_ENTRIES = 500;

export interface TestReference {
  /** The package's directory. */
  directory: string;
  name: string;
}

/** Which test each trace was recorded from. Kept in the workspace state, so that a file cannot make us run anything. */
export class RecordedTests {
  constructor(private readonly workspaceState: Memento) {}

  find(tracePath: string): TestReference | undefined {
    return this.list().find(([path]) => path === tracePath)?.[1];
  }

  add(tracePaths: string[], test: TestReference): Thenable<void> {
    const entries = [...tracePaths.map((path) => [path, test]), ...this.list()];
    return this.workspaceState.update(STATE_KEY, entries.slice(0, MAX_ENTRIES));
  }

  private list(): [tracePath: string, test: TestReference][] {
    return this.workspaceState.get(STATE_KEY, []);
  }
}
