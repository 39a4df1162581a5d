import type { JSX } from 'preact';
import type { ClassifiedFrame } from '../../../src/api/frame';
import { formatQuantity } from '../../../src/text/units';
import { Icon, Note } from '../../components/controls';
import { formatShortFunction } from '../../components/frameNames';
import { FrameLink } from '../../components/links';
import { splitStackRuns } from './stackRuns';

/** Leaf first. The first frame of the user's own code stands out. */
export function Stack({ frames }: { frames: ClassifiedFrame[] }): JSX.Element {
  if (frames.length === 0) return <Note>The recording holds no stack for this.</Note>;
  const userFrame = frames.find(({ origin }) => origin === 'own');
  const renderFrames = (run: ClassifiedFrame[]): JSX.Element[] =>
    run.map((frame, index) => (
      <div key={index} class={`frame clipped ${frame === userFrame ? 'user-frame' : ''}`}>
        <FrameLink frame={frame} />
      </div>
    ));
  return (
    <div class="stack">
      {splitStackRuns(frames).map((run, index) =>
        run.folded ? (
          <details key={index}>
            <summary class="clipped">
              <Icon name="chevron-right" />
              {formatQuantity(run.frames.length, 'runtime frame')}, in{' '}
              <span class="code">{formatShortFunction(run.frames[0].function)}</span>
            </summary>
            {renderFrames(run.frames)}
          </details>
        ) : (
          renderFrames(run.frames)
        ),
      )}
    </div>
  );
}
