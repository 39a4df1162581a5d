import type { ClassifiedFrame } from '../../../src/api/frame';

export interface FrameRun {
  frames: ClassifiedFrame[];
  folded: boolean;
}

/** Splits a stack into runs of frames and collapses the runtime's runs, unless all frames are the runtime's. */
export function splitStackRuns(frames: ClassifiedFrame[]): FrameRun[] {
  const runs: FrameRun[] = [];
  for (const frame of frames) {
    const folded = frame.origin === 'runtime';
    if (runs.at(-1)?.folded === folded) runs.at(-1)?.frames.push(frame);
    else runs.push({ frames: [frame], folded });
  }
  return runs.map((run) => ({ ...run, folded: run.folded && runs.length > 1 && run.frames.length > 1 }));
}
