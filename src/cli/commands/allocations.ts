import type { AllocationGrouping } from '../../api/allocations';
import { type CommonOptions, Session } from '../session';
import { CliError, ExitStatus, formatJson, printChunks } from '../terminal';

interface AllocationsOptions extends CommonOptions {
  by: AllocationGrouping;
}

export async function runAllocations(path: string, options: AllocationsOptions): Promise<void> {
  const { by } = options;
  const session = await Session.open(path, options);
  const allocations = await session.sendRequest('allocations', { selection: session.selection, by });
  if (allocations.totalBytes === null) {
    const needsHeapProfile = by === 'line' && session.info.hasAllTrackStates;
    throw new CliError(
      `${path} does not record allocation by ${by}.${needsHeapProfile ? ' Lines need a heap profile: pass one with --heap.' : ''}`,
      ExitStatus.UsageError,
    );
  }
  await printChunks([
    options.json ? formatJson(allocations) : await session.renderPage({ name: 'allocations', args: { by } }),
  ]);
}
