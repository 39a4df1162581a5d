import type { CommonOptions } from '../session';
import { Session } from '../session';
import { formatJson, printChunks } from '../terminal';

interface TuneOptions extends CommonOptions {
  gogc?: number | 'off';
  gomemlimit?: number;
  availableMemory?: number;
}

export async function runTune(path: string, options: TuneOptions): Promise<void> {
  const session = await Session.open(path, options);
  const settings = {
    gogc: options.gogc,
    memoryLimitBytes: options.gomemlimit,
    availableMemoryBytes: options.availableMemory,
  };
  const report = await session.sendRequest('tuning', { selection: session.selection, options: settings });
  await printChunks([options.json ? formatJson(report) : await session.renderPage({ name: 'tuning', args: settings })]);
}
