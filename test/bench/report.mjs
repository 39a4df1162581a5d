// Rows of the printed table: what was measured, its values, the target, and whether that was met.
import { MB } from './inputs.mjs';

export function formatTime(ms) {
  if (ms >= 1000) return `${(ms / 1000).toFixed(2)} s`;
  return `${ms.toFixed(ms < 20 ? 1 : 0)} ms`;
}

export function formatSize(bytes) {
  return `${Math.round(bytes / MB)} MB`;
}

export function createTimeRow(title, ms, limitMs, more = '') {
  return { title, measured: formatTime(ms) + more, target: `under ${formatTime(limitMs)}`, isMet: ms < limitMs };
}

export function createRatioRow(title, ours, peer, peerName, factor) {
  const ratio = peer.ms / ours.ms;
  const measured = `${formatTime(ours.ms)} against ${formatTime(peer.ms)}: ${ratio.toFixed(2)}×`;
  return { title, measured, target: `${factor}× as fast as ${peerName}`, isMet: ratio >= factor };
}

/** The limit is `factor` times the retained bytes, plus a fixed allowance. */
export function createMemoryRow(title, { peakBytes }, retainedBytes, factor, allowanceBytes = 150 * MB) {
  const limitBytes = factor * retainedBytes + allowanceBytes;
  const rule = factor > 0 ? ` (${factor} × ${formatSize(retainedBytes)} + ${formatSize(allowanceBytes)})` : '';
  return {
    title,
    measured: formatSize(peakBytes),
    target: `under ${formatSize(limitBytes)}${rule}`,
    isMet: peakBytes < limitBytes,
  };
}

/** A row with no target is informational. */
export function formatTableRow({ title, measured, target = '', isMet }) {
  const verdict = isMet === undefined ? '' : isMet ? 'met' : 'MISSED';
  return `| ${title.padEnd(62)} | ${measured.padEnd(38)} | ${target.padEnd(38)} | ${verdict.padEnd(6)} |`;
}

export const TABLE_HEAD = '| What | Measured | Target | |\n|---|---|---|---|';
