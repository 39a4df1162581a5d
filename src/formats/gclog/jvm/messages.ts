/** Classifies the text between "GC(n) " and a line's figures. A log has few distinct texts, so each is parsed once. */

export enum MessageType {
  Ignored,
  /** A pause that is a whole collection. */
  StopTheWorld,
  /** A pause within a concurrent cycle. */
  CyclePause,
  ConcurrentPhase,
  /** The start or end of a concurrent cycle. */
  Cycle,
  /** A serial step of the pause whose line follows. */
  PausePhase,
}

export interface Message {
  type: MessageType;
  /** Of the pause or phase. */
  name: string;
  /** The collection's kind, without the collector's name. */
  kind?: string;
  cause?: string;
  /** The collector, if only one prints this. */
  collector?: string;
  isEvacuationFailure?: boolean;
}

export const FULL_KIND = 'full';
/** The kinds that `parseMessage` gives to collections of the young generation alone. */
export const YOUNG_KIND = /^(?:young(?! \(mixed\))|minor)/;
const CONCURRENT_KIND = 'concurrent cycle';

const IGNORED: Message = { type: MessageType.Ignored, name: '' };
const PARENTHESIZED = /\(((?:[^()]|\(\))*)\)/g;
const G1_YOUNG_TYPE = /^(?:Normal|Concurrent Start|Concurrent End|Prepare Mixed|Mixed)$/;
const ZGC_PAUSE = /^Pause (?:Mark Start|Mark End|Relocate Start)$/;
const SHENANDOAH_PAUSE = /^Pause (?:Init|Final) [A-Z]/;
/** At debug level, ZGC logs each thread's part of a phase, with the thread's name. */
const THREAD_NAME = /#\d|^VM Thread$|^[XZ](?:Driver|Worker)/;
const PAUSE_PHASE =
  /^(?:Phase \d: |(?:Marking|Summary|Compaction) Phase$|Adjust (?:Roots|Pointers)$|Forward$|Post Compact$| {2}(?:(?:Pre |Post )?Evacuate (?:Optional )?Collection Set|Merge (?:Optional )?Heap Roots):$)/;

function parsePause(name: string, details: string[]): Message {
  const causes = details.filter((text) => !G1_YOUNG_TYPE.test(text) && !text.startsWith('Evacuation Failure'));
  const [cause] = causes;
  // JDK 9 and 10 name G1's type of pause without parentheses.
  const olderType =
    name === 'Pause Mixed' ? 'Mixed' : name === 'Pause Initial Mark' && cause ? 'Initial Mark' : undefined;
  const g1Type = olderType ?? details.find((text) => G1_YOUNG_TYPE.test(text));
  const collector = g1Type || cause?.startsWith('G1 ') ? 'G1' : undefined;
  const type = MessageType.StopTheWorld;
  if (name === 'Pause Young' || olderType) {
    const kind = g1Type && g1Type !== 'Normal' ? `young (${g1Type.toLowerCase()})` : 'young';
    const isEvacuationFailure = details.some((text) => text.startsWith('Evacuation Failure'));
    return { type, name, kind, cause, collector, isEvacuationFailure };
  }
  if (name === 'Pause Full') return { type, name, kind: FULL_KIND, cause, collector };
  if (name === 'Pause Degenerated GC')
    return { type, name, kind: 'degenerated', cause: 'Allocation Failure', collector: 'Shenandoah' };
  if (/^Pause (?:Remark|Cleanup|Initial Mark)$/.test(name))
    return { type: MessageType.CyclePause, name, kind: CONCURRENT_KIND };
  if (ZGC_PAUSE.test(name)) return { type: MessageType.CyclePause, name, collector: 'ZGC' };
  return SHENANDOAH_PAUSE.test(name) ? { type: MessageType.CyclePause, name, collector: 'Shenandoah' } : IGNORED;
}

export function parseMessage(text: string): Message {
  if (PAUSE_PHASE.test(text)) return { type: MessageType.PausePhase, name: text.trim().replace(/:$/, '') };
  const name = text.replace(/ \(.*/, '');
  const details = [...text.matchAll(PARENTHESIZED)].map((match) => match[1]);
  const zgcKind = /^(Garbage|Major|Minor) Collection$/.exec(name)?.[1].toLowerCase();
  if (zgcKind && details.length > 0) {
    const kind = zgcKind === 'garbage' ? undefined : zgcKind;
    return { type: MessageType.Cycle, name, kind, cause: details[0], collector: 'ZGC' };
  }
  if (details.some((detail) => THREAD_NAME.test(detail))) return IGNORED;
  if (name.startsWith('Pause ')) return parsePause(name, details);
  if (/^Concurrent (?:Mark |Undo )?Cycle$/.test(name))
    return { type: MessageType.Cycle, name, kind: CONCURRENT_KIND, collector: 'G1' };
  return name.startsWith('Concurrent ') ? { type: MessageType.ConcurrentPhase, name } : IGNORED;
}
