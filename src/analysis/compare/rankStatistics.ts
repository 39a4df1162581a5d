/** The statistics that benchstat reports, which assume no distribution. */
import {
  binomialDistribution,
  combinations,
  cumulativeStdNormalProbability,
  sum,
  wilcoxonRankSum,
} from 'simple-statistics';
import type { MedianInterval } from '../../api/comparison';
import { SIGNIFICANCE_LEVEL } from '../../text/comparison';

/** Above this many arrangements of the ranks, the normal approximation replaces the exact test. */
const MAX_ARRANGEMENTS = 1000;
/** `binomialDistribution` overflows for more trials than about 170. */
const MAX_EXACT_RUNS = 100;

function countArrangements(firstCount: number, secondCount: number): number {
  let count = 1;
  for (let index = 1; index <= firstCount; index++) count = (count * (secondCount + index)) / index;
  return count;
}

/** The two-sided p-value of the Mann-Whitney test. Null if no result with these sample sizes could be significant. */
export function computePValue(first: number[], second: number[]): number | null {
  const [smaller, larger] = [first, second].sort((a, b) => a.length - b.length);
  const arrangementCount = countArrangements(smaller.length, larger.length);
  if (smaller.length < 2 || 2 / arrangementCount > SIGNIFICANCE_LEVEL) return null;
  const all = [...smaller, ...larger];
  const expectedRankSum = (smaller.length * (all.length + 1)) / 2;
  const deviation = Math.abs(wilcoxonRankSum(smaller, larger) - expectedRankSum);
  if (arrangementCount > MAX_ARRANGEMENTS) {
    const standardDeviation = Math.sqrt((smaller.length * larger.length * (all.length + 1)) / 12);
    return Math.min(1, 2 * (1 - cumulativeStdNormalProbability((deviation - 0.5) / standardDeviation)));
  }
  const ranks = all.map((value, index) => wilcoxonRankSum([value], all.toSpliced(index, 1)));
  const isAsExtreme = (subset: number[]): boolean => Math.abs(sum(subset) - expectedRankSum) >= deviation;
  return combinations(ranks, smaller.length).filter(isAsExtreme).length / arrangementCount;
}

/** The narrowest pair of order statistics that holds the median with 95% confidence, or else the range. */
export function computeMedianInterval(values: number[]): MedianInterval | null {
  const count = values.length;
  if (count < 2) return null;
  const probabilities = count <= MAX_EXACT_RUNS ? binomialDistribution(count, 0.5) : undefined;
  const getConfidence = (trimmedCount: number): number =>
    probabilities
      ? 1 - 2 * sum(probabilities.slice(0, trimmedCount + 1))
      : 1 - 2 * cumulativeStdNormalProbability((2 * trimmedCount + 1 - count) / Math.sqrt(count));
  let trimmedCount = 0;
  while (getConfidence(trimmedCount + 1) >= 1 - SIGNIFICANCE_LEVEL) trimmedCount++;
  const sorted = values.toSorted((a, b) => a - b);
  return { low: sorted[trimmedCount], high: sorted[count - 1 - trimmedCount], confidence: getConfidence(trimmedCount) };
}
