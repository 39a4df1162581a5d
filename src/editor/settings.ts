import { type ConfigurationScope, ConfigurationTarget, workspace } from 'vscode';

/** package.json describes these and holds their defaults. */
interface Settings {
  memoryBudgetMiB: number;
  sourceHints: boolean;
  sourceMappings: Record<string, string>;
  testLenses: boolean;
  recordingsFolder: string;
  goPath: string;
  goTestFlags: string[];
  testRuns: number;
}

const SECTION = 'gcLens';

export function getSetting<Name extends keyof Settings>(name: Name, scope?: ConfigurationScope): Settings[Name] {
  return workspace.getConfiguration(SECTION, scope).get(name) as Settings[Name];
}

/** Undefined if the budget is to be fitted to the machine. */
export function getMemoryBudgetBytes(): number | undefined {
  return getSetting('memoryBudgetMiB') > 0 ? getSetting('memoryBudgetMiB') * 2 ** 20 : undefined;
}

/** Writes to the scope that defines the effective value, so that the change takes effect. */
export function updateSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]): Thenable<void> {
  const configuration = workspace.getConfiguration(SECTION);
  const isSetInWorkspace = configuration.inspect(name)?.workspaceValue !== undefined;
  return configuration.update(
    name,
    value,
    isSetInWorkspace ? ConfigurationTarget.Workspace : ConfigurationTarget.Global,
  );
}

export function onDidChangeSettings(names: (keyof Settings)[], listener: () => void): { dispose(): void } {
  return workspace.onDidChangeConfiguration((change) => {
    if (names.some((name) => change.affectsConfiguration(`${SECTION}.${name}`))) listener();
  });
}
