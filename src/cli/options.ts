/** Parsers of option values. */
import { InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../text/units';

export function throwInvalidArgument(example: string): never {
  throw new InvalidArgumentError(`Write ${example}.`);
}

export function parseTimeOption(text: string): number {
  return parseDuration(text) ?? throwInvalidArgument('a time from the start of the trace, such as 1.5s or 200ms');
}

export function parseCountOption(text: string): number {
  return /^[1-9]\d*$/.test(text) ? Number(text) : throwInvalidArgument('a whole number from 1 up');
}

export function parseSizeOption(text: string): number {
  const [, amount, unit] =
    /^(\d+(?:\.\d+)?)\s*([MG])(?:i?B)?$/i.exec(text) ?? throwInvalidArgument('a size such as 800M or 4G');
  return (
    Math.round(Number(amount) * (unit.toUpperCase() === 'G' ? 2 ** 30 : 2 ** 20)) ||
    throwInvalidArgument('a size above 0')
  );
}

export function parsePercentOption(text: string): number {
  return /^\d+(\.\d+)?%?$/.test(text)
    ? Number.parseFloat(text) / 100
    : throwInvalidArgument('a percentage such as 10%');
}

export function parseGogcOption(text: string): number | 'off' {
  if (text === 'off') return text;
  return /^[1-9]\d*$/.test(text) ? Number(text) : throwInvalidArgument('a whole percentage such as 200, or off');
}

export const createJsonOption = (): Option => new Option('--json', 'print JSON');
