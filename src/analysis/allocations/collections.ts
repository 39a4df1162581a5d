import { EMPTY_STRING, type StringId } from '../../model/strings';
import { NONE } from '../../model/table';
import type { Trace } from '../../model/trace';
import { formatPercent } from '../../text/units';
import { findMarkerRows } from '../profiles/samples';
import { sumBy } from '../time';
import { formatGroupTitle } from '../titles';
import { getAllocationEvents } from './events';

export const FILLED_BY_HINT =
  'Who allocated most between the start of the previous collection and the start of this one.';

/** The groups that allocated most since the collection before `row` began, such as "main.reindex 74%". */
export function formatTopAllocators(trace: Trace, row: number, maxGroups: number): string | undefined {
  const { collections, strings, tracks } = trace;
  const events = getAllocationEvents(trace);
  const range = { fromNs: Math.max(0, collections[row - 1]?.startNs ?? 0), toNs: collections[row].startNs };
  const [from, to] = findMarkerRows(events, range);
  const bytesByGroup = new Map<StringId, number>();
  for (let event = from; event < to; event++) {
    if (events.value[event] === 0) continue;
    const name = events.track[event] === NONE ? EMPTY_STRING : tracks.name[events.track[event]];
    bytesByGroup.set(name, (bytesByGroup.get(name) ?? 0) + events.value[event]);
  }
  const totalBytes = sumBy(bytesByGroup.values(), (bytes) => bytes);
  const texts = [...bytesByGroup]
    .sort(([, a], [, b]) => b - a)
    .slice(0, maxGroups)
    .filter(([, bytes], index) => index === 0 || bytes >= totalBytes / 100)
    .map(([name, bytes]) => `${formatGroupTitle(strings.getText(name))} ${formatPercent(bytes / totalBytes)}`);
  return texts.join(', ') || undefined;
}
