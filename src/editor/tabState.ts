/** What the trace tabs keep in the workspace state, to be the same after a window reload. */
import { type Memento, TabInputCustom, type Uri, window } from 'vscode';
import type { Baseline } from './session';

const ACTIVE_KEY = 'activeTrace';
const BASELINES_KEY = 'comparisonBaselines';

export function hasCustomEditorTab(uri: string): boolean {
  return window.tabGroups.all.some(({ tabs }) =>
    tabs.some(({ input }) => input instanceof TabInputCustom && input.uri.toString() === uri),
  );
}

export class TabState {
  constructor(private readonly memento: Memento) {}

  getActiveUri(): string | undefined {
    return this.memento.get(ACTIVE_KEY);
  }

  setActiveUri(uri: Uri | undefined): void {
    if (uri?.toString() !== this.getActiveUri()) void this.memento.update(ACTIVE_KEY, uri?.toString());
  }

  getBaseline(uri: Uri): Baseline | undefined {
    return this.getBaselines()[uri.toString()];
  }

  /** Also drops the baselines of tabs that were closed while the extension was inactive. */
  setBaseline(uri: Uri, baseline: Baseline | undefined): void {
    const others = Object.entries(this.getBaselines()).filter(
      ([key]) => key !== uri.toString() && hasCustomEditorTab(key),
    );
    const baselines = Object.fromEntries(baseline ? [...others, [uri.toString(), baseline]] : others);
    if (JSON.stringify(baselines) !== JSON.stringify(this.getBaselines()))
      void this.memento.update(BASELINES_KEY, baselines);
  }

  private getBaselines(): Record<string, Baseline> {
    return this.memento.get(BASELINES_KEY, {});
  }
}
