import { describe, expect, it } from 'vitest';
import { getCategoryName } from '../../../src/analysis/colorCategories';
import { COLOR_CATEGORIES } from '../../../src/text/colorCategories';
import { explainTerm, markTerms } from '../../../src/text/glossary';
import { formatRange, formatWallClock } from '../../../src/text/timestamps';
import { createScenario } from '../analysis/scenario';

describe('the glossary', () => {
  it.each(['go', 'jvm', 'art'])('explains every colour of a %s legend', (runtime) => {
    const { trace } = createScenario(1, []);
    trace.runtime = runtime;
    expect(
      COLOR_CATEGORIES.map((colorCategory) => getCategoryName(trace, colorCategory)).filter(
        (name) => !explainTerm(name),
      ),
    ).toEqual([]);
  });

  it('marks jargon in a sentence, and leaves the rest as it is', () => {
    const sentence = 'Assist waits took 2 s while running below the heap goal.';
    const pieces = markTerms(sentence);
    expect(pieces.map(({ text }) => text).join('')).toBe(sentence);
    expect(pieces.filter(({ meaning }) => meaning).map(({ text }) => text)).toEqual(['Assist waits', 'heap goal']);
  });

  it('has nothing to say of a name that only an object would have', () => {
    expect(explainTerm('constructor')).toBeUndefined();
  });
});

describe('timestamps', () => {
  it('writes a range with the digits that its length needs', () => {
    expect(formatRange({ fromNs: 1.2e9, toNs: 1.45e9 })).toBe('1.200–1.450 s');
    expect(formatRange({ fromNs: 10e9, toNs: 70e9 })).toBe('10–70 s');
    expect(formatRange({ fromNs: 88_045_000, toNs: 88_045_020 })).toBe('88.045000–88.045020 ms');
  });

  it('writes the time of day, or nothing for a clock that is out of range', () => {
    expect(formatWallClock(Date.UTC(2026, 0, 1, 23, 59, 59), 1.5e9)).toBe('00:00:00.500 UTC');
    expect(formatWallClock(1e20, 0)).toBe('');
  });
});
