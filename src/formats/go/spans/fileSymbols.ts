import type { StackId } from '../../../model/stacks';
import type { StringId } from '../../../model/strings';
import { GcCost, TrackState } from '../../../model/trackState';
import { BUILTIN_STRINGS, getBuiltinStringId, type StackFlag, type SymbolData } from '../symbolData';

/** What Go's block reasons and worker labels mean. Any other reason is plain `Blocked`. */
const REASON_ATTRIBUTES = new Map<string, { trackState: TrackState; gcCost?: GcCost; nameId?: number }>([
  [
    'GC mark assist wait for work',
    { trackState: TrackState.GcWait, gcCost: GcCost.AssistWait, nameId: getBuiltinStringId('assist wait') },
  ],
  ['wait until GC ends', { trackState: TrackState.Blocked, gcCost: GcCost.CycleWait }],
  ['GC weak to strong wait', { trackState: TrackState.Blocked, gcCost: GcCost.CycleWait }],
  ['chan send', { trackState: TrackState.Sync }],
  ['chan receive', { trackState: TrackState.Sync }],
  ['select', { trackState: TrackState.Sync }],
  ['sync', { trackState: TrackState.Sync }],
  ['sync.(*Cond).Wait', { trackState: TrackState.Sync }],
  ['network', { trackState: TrackState.Network }],
  ['sleep', { trackState: TrackState.Sleep }],
  ['forever', { trackState: TrackState.NotExist }],
  ['GC (dedicated)', { trackState: TrackState.MarkDedicated }],
  ['GC (fractional)', { trackState: TrackState.MarkFractional }],
  ['GC (idle)', { trackState: TrackState.MarkIdle }],
]);

interface Reason {
  trackState: TrackState;
  gcCost: GcCost;
  name: StringId;
}

/** One generation's strings and stacks, numbered as in the file. A subclass numbers them as in the model. */
export class FileSymbols {
  private readonly text: Buffer;
  private readonly reasons = new Map<number, Reason>();

  constructor(protected readonly data: SymbolData) {
    this.text = Buffer.from(data.text.buffer);
  }

  getString(id: number): StringId {
    return id;
  }

  getStack(id: number): StackId {
    return Math.max(0, id);
  }

  /** An id that the file never defined reads as the empty string. */
  getText(id: number): string {
    const { strings } = this.data;
    if (id < 0) return BUILTIN_STRINGS[-1 - id] ?? '';
    return this.text.toString('utf8', strings[2 * id] ?? 0, strings[2 * id + 1] ?? 0);
  }

  /** What a block reason or a worker's label means. */
  getReason(id: number): Reason {
    return this.reasons.get(id) ?? this.resolveReason(id);
  }

  private resolveReason(id: number): Reason {
    const {
      trackState = TrackState.Blocked,
      gcCost = GcCost.None,
      nameId = id,
    } = REASON_ATTRIBUTES.get(this.getText(id)) ?? {};
    const reason = { trackState, gcCost, name: this.getString(nameId) };
    this.reasons.set(id, reason);
    return reason;
  }

  hasStackFlag(id: number, flag: StackFlag): boolean {
    const { stackFlags } = this.data;
    return id > 0 && id < stackFlags.length && (stackFlags[id] & flag) !== 0;
  }
}
