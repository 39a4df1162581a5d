/**
 * A goroutine that is woken, finds its condition false and blocks again has had a futile wake-up:
 *
 *   blocked ─ unblock ─ start ─ FutileWakeup ─ block ─ blocked     reads as one wait.
 *
 * The unblock is emitted before that is known, so a trace that has any is merged twice: once to find which unblocks
 * are futile, and once to suppress them, along with all that the goroutine does until it blocks again.
 */
export class FutileWakeups {
  private isFirstPass = true;
  private unblockCount = 0;
  private readonly futileUnblocks = new Set<number>();
  /** By slot. */
  private readonly lastUnblock = new Map<number, number>();
  private readonly inFutileRun = new Set<number>();

  endFirstPass(): void {
    this.isFirstPass = false;
    this.unblockCount = 0;
    this.lastUnblock.clear();
    this.inFutileRun.clear();
  }

  recordUnblock(slot: number): void {
    this.unblockCount++;
    if (this.isFirstPass) this.lastUnblock.set(slot, this.unblockCount);
    else if (this.futileUnblocks.has(this.unblockCount)) this.inFutileRun.add(slot);
  }

  recordFutileWakeup(slot: number): void {
    if (this.isFirstPass) this.inFutileRun.add(slot);
  }

  /** The goroutine's run is over. Only a wait on a channel or lock continues the wait before it. */
  recordStop(slot: number, waitsAgain: boolean): void {
    const unblock = this.lastUnblock.get(slot);
    if (this.inFutileRun.delete(slot) && waitsAgain && unblock !== undefined) this.futileUnblocks.add(unblock);
    this.lastUnblock.delete(slot);
  }

  isSuppressed(slot: number): boolean {
    return !this.isFirstPass && this.inFutileRun.has(slot);
  }
}
