const BINS = 2048;

/** Time spent in each bin, summed over goroutines, threads or collections. */
export enum OverviewSeries {
  /** The program is running. */
  Busy,
  /** A collection is under way. */
  Collecting,
  /** The program is losing time to the collector. */
  Stalled,
}

/** A summary of the file's full length in fixed memory, kept even when only a window of it is. Bins merge as it grows. */
export class Overview {
  binNs = 64;
  /** Indexed by `OverviewSeries`. */
  readonly series = [new Float64Array(BINS), new Float64Array(BINS), new Float64Array(BINS)];

  /** Adds `weight` for each nanosecond of the interval. */
  add(series: OverviewSeries, fromNs: number, toNs: number, weight: number): void {
    this.binEndAfter(toNs);
    const { binNs } = this;
    const bins = this.series[series];
    for (let bin = Math.max(0, Math.floor(fromNs / binNs)); bin * binNs < toNs; bin++) {
      bins[bin] += weight * (Math.min(toNs, (bin + 1) * binNs) - Math.max(fromNs, bin * binNs));
    }
  }

  /** Extends the bins to cover `timeNs`, and returns the end of its bin. */
  binEndAfter(timeNs: number): number {
    while (timeNs >= this.binNs * BINS) this.halveResolution();
    return (Math.floor(timeNs / this.binNs) + 1) * this.binNs;
  }

  private halveResolution(): void {
    for (const bins of this.series) {
      for (let bin = 0; bin < BINS / 2; bin++) bins[bin] = bins[2 * bin] + bins[2 * bin + 1];
      bins.fill(0, BINS / 2);
    }
    this.binNs *= 2;
  }
}
