import type { ClassifiedFrame } from './frame';

export type Severity = 'high' | 'medium' | 'info';

/** Stable and public: docs/findings.md lists them. */
export type FindingId =
  | 'allocation-hotspot'
  | 'allocation-rate'
  | 'frequent-gc'
  | 'memory-limit'
  | 'heap-growth'
  | 'goroutine-leak'
  | 'expensive-marking'
  | 'explicit-gc'
  | 'cpu-starvation'
  | 'lock-contention'
  | 'humongous-allocation'
  | 'heap-too-small'
  | 'metaspace'
  | 'gc-locker'
  | 'recorder-gc'
  | 'tool-gc'
  | 'stop-the-world'
  | 'blocking-gc'
  | 'gc-time'
  | 'heap-exhausted'
  | 'long-pause'
  | 'pause-target'
  | 'tail-latency'
  | 'scheduler-latency'
  | 'worker-imbalance'
  | 'late-workers'
  | 'all-clear'
  | 'gc-cleared'
  | 'inconclusive'
  | 'gc-not-recorded';

/** A finding without its links and chart, as the JSON of `gclens summary` has it. */
export interface FindingRecord {
  id: FindingId;
  role: 'cause' | 'symptom' | 'note';
  /** For a symptom: the cause that explains it, which carries the severity. */
  causeId?: FindingId;
  severity: Severity;
  /** One sentence, with its figures. */
  headline: string;
  detail?: string;
  /** The fix. */
  advice?: string;
  lostNs: number;
  frame?: ClassifiedFrame;
}

/** Puts each explained symptom under its cause. */
export function groupSymptoms<Item extends FindingRecord>(findings: Item[]): { finding: Item; symptoms: Item[] }[] {
  return findings
    .filter(({ causeId }) => causeId === undefined)
    .map((finding) => ({ finding, symptoms: findings.filter(({ causeId }) => causeId === finding.id) }));
}
