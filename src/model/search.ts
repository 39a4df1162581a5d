/** The first index in [0, count) for which `isPast` holds, or `count`. It must hold for all later ones too. */
export function findFirstIndex(count: number, isPast: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isPast(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
