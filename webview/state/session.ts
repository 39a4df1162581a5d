/** The file that this view shows, and how far it has loaded. */
import { computed, signal } from '@preact/signals';
import type { LoadState, OpenOptions } from '../../src/api/info';
import type { TimeRange } from '../../src/api/selection';
import type { TraceVersion } from '../host/query';
import { createPersistedSignal } from './persistedSignal';

export const fileName = signal('');
/** The trace was recorded from a test in this workspace, so `rerunWithSettings` is available. */
export const canRerun = signal(false);
/** The file no longer exists on disk, so only what is in memory can be shown. */
export const isFileDeleted = signal(false);
export const loadState = signal<LoadState>({ phase: 'loading', fraction: 0 });
export const openOptions = createPersistedSignal<OpenOptions | undefined>('openOptions', undefined);
export const traceVersion = signal<TraceVersion>({ load: 0, revision: 0 });

export const info = computed(() => ('info' in loadState.value ? loadState.value.info : undefined));
export const isReady = computed(() => loadState.value.phase === 'ready');

/** The loaded time range. Never empty, so its length is a safe divisor. */
export const loadedRange = computed((): TimeRange => {
  const { fromNs = 0, toNs = 0 } = info.value?.range ?? {};
  return { fromNs, toNs: Math.max(toNs, fromNs + 1) };
});

/** True if only a time window of the file is loaded. */
export const isWindowed = computed(() => {
  const trace = info.value;
  return isReady.value && !!trace && (trace.range.fromNs > 0 || trace.range.toNs < trace.durationNs);
});
