/** Asserts that a module-level scratch buffer has one user at a time. */
export class ScratchGuard {
  private isHeld = false;
  private readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  /** Follow with `try { ... } finally { release() }`, so that an exception frees the buffer. */
  acquire(): void {
    if (this.isHeld) {
      throw new Error(`Scratch buffer ${this.name}: expected it to be free, got a second acquire.`);
    }
    this.isHeld = true;
  }

  release(): void {
    this.isHeld = false;
  }

  /** Runs `use` with the buffer held. Hot paths call `acquire` and `release` to avoid the closure. */
  runExclusive<Result>(use: () => Result): Result {
    this.acquire();
    try {
      return use();
    } finally {
      this.release();
    }
  }
}
