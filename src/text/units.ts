/** The one way in which durations, sizes and counts are written and read, in every view and in the CLI. */
import type { Unit, Value } from '../api/quantity';

export const MIB = 2 ** 20;

const ABSENT = '–';

type Scale = readonly (readonly [suffix: string, size: number])[];

const DURATIONS: Scale = [
  ['h', 3600e9],
  ['s', 1e9],
  ['ms', 1e6],
  ['µs', 1e3],
  ['ns', 1],
];
const SIZES: Scale = [
  ['TiB', 2 ** 40],
  ['GiB', 2 ** 30],
  ['MiB', 2 ** 20],
  ['KiB', 2 ** 10],
  ['B', 1],
];

function formatThreeDigits(value: number): string {
  const size = Math.abs(value);
  if (size >= 99.95) return formatCount(Math.round(value));
  return size >= 1 || size === 0 ? value.toFixed(size >= 9.995 ? 1 : 2) : String(Number(value.toPrecision(2)));
}

function formatScaled(value: number, scale: Scale): string {
  if (value === 0) return '0';
  const [suffix, size] = scale.find(([, size]) => Math.abs(value) >= size * 0.9995) ?? scale[scale.length - 1];
  return `${size === 1 && Number.isInteger(value) ? value : formatThreeDigits(value / size)} ${suffix}`;
}

export function formatCount(count: number): string {
  return Number.isInteger(count) ? String(count).replace(/\B(?=(\d{3})+$)/g, ',') : formatThreeDigits(count);
}

/** "1 wait", "1,840 waits". */
export function formatQuantity(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

export function formatDuration(ns: number): string {
  return formatScaled(ns, DURATIONS);
}

export function formatBytes(bytes: number): string {
  return formatScaled(bytes, SIZES);
}

export function formatPercent(fraction: number): string {
  const percent = Math.abs(fraction) * 100;
  if (percent > 0 && percent < 0.05) return fraction > 0 ? '<0.1%' : '0%';
  return `${(fraction * 100).toFixed(percent >= 9.95 || percent === 0 ? 0 : 1)}%`;
}

/** A timestamp, with enough digits to tell it from one `resolutionNs` later. */
export function formatTime(ns: number, resolutionNs = 1e3): string {
  const decimals = Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(resolutionNs) - 1e-9)));
  return `${(ns / 1e9).toFixed(decimals)} s`;
}

const FORMATTERS: Record<Unit, (value: number) => string> = {
  ns: formatDuration,
  time: (ns) => formatTime(ns),
  bytes: formatBytes,
  bytesPerSec: (rate) => (rate === 0 ? '0' : `${formatBytes(rate)}/s`),
  count: formatCount,
  share: formatPercent,
  ratio: (ratio) => `${formatThreeDigits(ratio)}×`,
  id: String,
  text: String,
};

export function formatValue(value: Value, unit: Unit): string {
  if (typeof value === 'string') return value;
  return value !== null && Number.isFinite(value) ? FORMATTERS[unit](value) : ABSENT;
}

const NS_PER_UNIT: Record<string, number> = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };

/** Reads a Go-style duration, such as `1.5s` or `1m30s`, as whole nanoseconds. */
export function parseDuration(text: string): number | undefined {
  const compact = text.replace(/\s/g, '');
  if (compact === '0') return 0;
  const terms = [...compact.matchAll(/(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h)/gy)];
  if (terms.length === 0 || terms.map(([term]) => term).join('') !== compact) return undefined;
  return Math.round(terms.reduce((ns, [, amount, unit]) => ns + Number(amount) * NS_PER_UNIT[unit], 0));
}

export function capitalizeText(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
