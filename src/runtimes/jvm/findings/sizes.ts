import type { Trace } from '../../../model/trace';
import { MIB } from '../../../text/units';

/** As a flag's value, rounded up to two significant binary digits: "192m", "3g". */
export function formatSizeFlag(bytes: number): string {
  const stepBytes = Math.max(MIB, 2 ** (Math.floor(Math.log2(bytes)) - 1));
  const mebibytes = (Math.ceil(bytes / stepBytes) * stepBytes) / MIB;
  return mebibytes % 1024 === 0 ? `${mebibytes / 1024}g` : `${mebibytes}m`;
}

export function getPeakCommittedBytes({ heapLimitBytes }: Trace): number | undefined {
  return heapLimitBytes.value.subarray(0, heapLimitBytes.count).reduce((a, b) => Math.max(a, b), 0) || undefined;
}
