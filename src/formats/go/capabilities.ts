import type { Trace } from '../../model/trace';

/** Go 1.9 added the events around a mark assist. */
const FIRST_VERSION_WITH_ASSISTS = 9;
/** Earlier formats record mark termination, but not sweep termination. */
const FIRST_VERSION_WITH_ALL_PAUSES = 10;
const FIRST_VERSION_WITH_MEMORY_LIMIT = 19;

/** Declares what a trace of format `version` records. The builder lowers what a particular file turns out to lack. */
export function declareCapabilities(trace: Trace, version: number): void {
  const { capabilities } = trace;
  capabilities.timeAxis = capabilities.gcCycles = capabilities.trackStates = capabilities.stacks = 'complete';
  capabilities.allocation = capabilities.heapSize = 'complete';
  capabilities.pauses = capabilities.pauseTimes = version >= FIRST_VERSION_WITH_ALL_PAUSES ? 'complete' : 'sampled';
  capabilities.gcWaits = version >= FIRST_VERSION_WITH_ASSISTS ? 'complete' : 'sampled';
  trace.ignoresMemoryLimit = version < FIRST_VERSION_WITH_MEMORY_LIMIT;
  if (version >= FIRST_VERSION_WITH_ASSISTS) return;
  trace.profileWarnings.gc = `Go 1.${version} does not record mark assist work, so goroutines lost more time to the GC than this profile shows. Record with Go 1.9 or later.`;
}
