/** ART's names for threads, collectors and causes. */

export const MAIN_THREAD = 'main';

export function isYoung(collector: string): boolean {
  return /\b(young|sticky)\b/.test(collector);
}

/** Whether a collection of this cause runs on the program's own thread, which has to wait for it. */
export function isBlockingCause(cause = ''): boolean {
  return /^(Alloc|NativeAllocBlocking|Explicit)$/.test(cause);
}

/** The category of a wait in the GC blocking profile. */
export function getWaitCategory(cause: string | undefined): string {
  return cause ? `${cause} wait` : 'GC wait';
}

/** Whether only the runtime's own threads wait in this category, at no cost to the program. */
export function isHousekeeping(category: string): boolean {
  return /^(Background|HeapTrim|ProfileSaver|CollectorTransition|HomogeneousSpaceCompact|JitCodeCache) /.test(category);
}

/** "com.example.shop (4711)". */
export function formatProcessTitle({ name, pid }: { name?: string; pid?: number }): string {
  if (pid === undefined) return name ?? 'Unnamed process';
  return name ? `${name} (${pid})` : `Process ${pid}`;
}
