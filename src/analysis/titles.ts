import type { Trace } from '../model/trace';
import type { TrackId } from '../model/tracks';
import { capitalizeText } from '../text/units';
import { getRuntime } from './traits';

export function formatGroupTitle(name: string): string {
  return name || '(unknown)';
}

/** Its name, or its noun and id. */
export function formatTrackTitle(trace: Trace, track: TrackId): string {
  const { terms, hasNamedTracks } = getRuntime(trace);
  const name = hasNamedTracks && trace.strings.getText(trace.tracks.name[track]);
  return name || `${capitalizeText(terms.track)} ${trace.tracks.id[track]}`;
}
