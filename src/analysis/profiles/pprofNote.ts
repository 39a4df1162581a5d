import type { ProfileKind } from '../../api/profileKinds';
import type { PprofFile } from '../../model/stackProfiles';

export function getPprofNote({ profiles, isAttached }: PprofFile, kind: ProfileKind): string | undefined {
  const totals = profiles.get(kind)?.totalsByStack.values();
  const sentences = [
    isAttached && 'From the heap profile, which has no times or goroutines, so it does not follow the selection.',
    totals?.some(({ value }) => value < 0) &&
      'Some stacks decreased. The table and the total count them as negative; the flame graph shows only increases.',
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}
