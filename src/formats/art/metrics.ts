/** ART's metrics report, as text and as XML. */
import type { ArtDump } from '../../model/art/dump';
import { copyString } from '../text';
import { parseCount } from './numbers';

/** The report begins with a few lines of metadata. */
const MAX_UNKNOWN_LINES = 8;
const TEXT_METRIC = /^(\w+): (?:count = (\S+)|range = (\d+)(?:\.\.\.|…)(\d+), buckets: ([\d, ]+))$/;
const XML_TOKEN = /<(\w{1,80})>\s{0,80}([\w.+-]{0,40})|<\/(\w{1,80})>/g;

function addCounter(dump: ArtDump, name: string, text: string | undefined): void {
  const value = parseCount(text);
  if (value !== undefined) dump.counters.set(copyString(name), value);
}

function addHistogram(dump: ArtDump, name: string, texts: (string | undefined)[]): void {
  const numbers = texts.map(parseCount);
  if (numbers.length < 3 || !numbers.every((value) => value !== undefined)) return;
  const [min, max, ...counts] = numbers;
  if (max > min) dump.histograms.set(copyString(name), { min, max, counts });
}

export function readTextMetrics(lines: Iterable<string>, dump: ArtDump): void {
  let unknownLines = 0;
  for (const line of lines) {
    const match = TEXT_METRIC.exec(line);
    unknownLines = match ? 0 : unknownLines + 1;
    if (unknownLines > MAX_UNKNOWN_LINES) break;
    if (!match) continue;
    const [, name, count, min, max, buckets] = match;
    if (buckets) addHistogram(dump, name, [min, max, ...buckets.split(/, ?/)]);
    else addCounter(dump, name, count);
  }
}

/** Reads one root element, and returns whether it is complete. No XML parser would take a file of several, or a truncated one. */
export function readXmlMetrics(xml: string, dump: ArtDump): boolean {
  let [previous, metric] = ['', ''];
  let values = new Map<string, string>();
  let buckets: string[] = [];
  for (const [, opened, value, closed] of xml.matchAll(XML_TOKEN)) {
    if (closed === 'art_runtime_metrics') return true;
    if (closed === metric) {
      if (values.has('value')) addCounter(dump, metric, values.get('value'));
      else addHistogram(dump, metric, [values.get('minimum_value'), values.get('maximum_value'), ...buckets]);
    } else if (opened === 'counter_type') {
      [metric, values, buckets] = [previous, new Map(), []];
    } else if (opened === 'bucket') {
      buckets.push(value);
    } else if (opened) {
      values.set(opened, value);
      previous = opened;
    }
  }
  return false;
}
