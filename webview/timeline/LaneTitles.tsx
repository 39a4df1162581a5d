import type { JSX } from 'preact';
import { Icon, IconButton } from '../components/controls';
import { removeImportPaths } from '../components/frameNames';
import { setScope } from '../state/navigation';
import { laneChoices, toggleLane } from '../state/view';
import { cursorRow, fixedLanes, type LaneGeometry, rowsTopPx, scrollingLanes } from './lanes';

const INDENT_PX = 12;

export function getLaneElementId(row: number): string {
  return `lane${row}`;
}

function LaneTitle({ placed, originPx }: { placed: LaneGeometry; originPx: number }): JSX.Element {
  const { lane, row, topPx, heightPx } = placed;
  const isHeading = lane.kind === 'heading';
  const { pinKey = '' } = lane;
  const isPinned = laneChoices.value.pinned.includes(pinKey);
  const choose = (): void => {
    cursorRow.value = row;
    if (isHeading) toggleLane('toggled', lane.id);
  };
  return (
    <div
      class={`lane-title ${lane.kind} ${row === cursorRow.value ? 'cursor' : ''}`}
      style={{ top: `${topPx - originPx}px`, height: `${heightPx}px`, paddingLeft: `${4 + lane.indent * INDENT_PX}px` }}
    >
      <button
        type="button"
        id={getLaneElementId(row)}
        class="name"
        tabIndex={-1}
        aria-label={lane.title || 'Nested row'}
        aria-expanded={isHeading ? Boolean(lane.expanded) : undefined}
        data-hint={[lane.title, lane.hint].filter(Boolean).join('\n')}
        onClick={choose}
      >
        <Icon name={isHeading ? `chevron-${lane.expanded ? 'down' : 'right'}` : 'blank'} />
        <span class="clipped">{removeImportPaths(lane.title)}</span>
      </button>
      {lane.scope && (
        <IconButton
          icon="filter"
          label={`Limit the views to ${lane.scope.title}`}
          keys="L"
          skipped
          onClick={() => setScope(lane.scope)}
        />
      )}
      {pinKey && (
        <IconButton
          icon={isPinned ? 'pinned' : 'pin'}
          label={`Pin ${lane.title}`}
          keys="P"
          pressed={isPinned}
          skipped
          onClick={() => toggleLane('pinned', pinKey)}
        />
      )}
    </div>
  );
}

export function LaneTitles(): JSX.Element {
  return (
    <>
      {fixedLanes.value.map((placed) => (
        <LaneTitle key={placed.row} placed={placed} originPx={0} />
      ))}
      <div class="scrolling-titles" style={{ top: `${rowsTopPx.value}px` }}>
        {scrollingLanes.value.map((placed) => (
          <LaneTitle key={placed.row} placed={placed} originPx={rowsTopPx.value + 1} />
        ))}
      </div>
    </>
  );
}
