import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { explainTerm } from '../../src/text/glossary';
import { IconButton, Swatch } from '../components/controls';
import { info } from '../state/session';

const KEYS: Record<string, [keys: string[], action: string][]> = {
  Anywhere: [
    [['W', 'S', 'Ctrl+wheel'], 'Zoom in and out'],
    [['A', 'D', 'Shift+drag'], 'Pan'],
    [['R', 'Drag'], 'Select the time in view, or a range'],
    [['M'], 'Select the picked item’s time'],
    [['F'], 'Fit the selection'],
    [['0'], 'Show the whole recording'],
    [['Esc'], 'Clear the item, range or scope'],
    [['/', 'Ctrl+F'], 'Search'],
    [['F3', 'Shift+F3'], 'Next and previous match'],
    [['Alt+←', 'Alt+→'], 'Back and forward'],
    [['Q'], 'Maximize the panel'],
  ],
  Lanes: [
    [['↑', '↓'], 'Choose a lane'],
    [['←', '→'], 'Pick the previous or next item'],
    [['Enter'], 'Fold or unfold a heading'],
    [['P'], 'Pin the lane'],
    [['L'], 'Limit the views to the lane'],
  ],
  'Tables, charts and flame graphs': [
    [['↑', '↓', '←', '→'], 'Move'],
    [['Enter'], 'Follow the link, or open the source'],
    [['Shift+Enter'], 'Follow the row’s link'],
    [['Space'], 'Sort by the column, or zoom to the frame'],
    [['Ctrl+C'], 'Copy the table'],
  ],
};

const isOpen = signal(false);

export function showHelp(): void {
  isOpen.value = true;
}

/** With no timeline, there is nothing to zoom, pan or select. */
const { Anywhere: _anywhere, Lanes: _lanes, ...PANEL_KEYS } = KEYS;

function Keys(): JSX.Element {
  return (
    <div>
      {Object.entries(info.value?.hasTimeline ? KEYS : PANEL_KEYS).map(([place, rows]) => (
        <section key={place}>
          <h3>{place}</h3>
          <dl>
            {rows.map(([keys, action]) => (
              <div key={action}>
                <dt>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dt>
                <dd>{action}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  );
}

function Colours(): JSX.Element {
  const { colorCategories = [], categoryNames = [] } = info.value ?? {};
  return (
    <section class="colours">
      <h3>Colours: warm ones are the collector’s</h3>
      <dl>
        {colorCategories.map((colorCategory) => (
          <div key={colorCategory}>
            <dt>
              <Swatch colorCategory={colorCategory} />
              {categoryNames[colorCategory]}
            </dt>
            <dd>{explainTerm(categoryNames[colorCategory])}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function HelpDialog(): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => ref.current?.showModal(), []);
  return (
    <dialog
      ref={ref}
      class="help"
      aria-label="Keys and colours"
      onClose={() => {
        isOpen.value = false;
      }}
      onClick={({ target }) => target === ref.current && ref.current?.close()}
      onKeyDown={(event) => event.key === 'Escape' && event.stopPropagation()}
    >
      <div class="help-title">
        <h2>Keys and colours</h2>
        <IconButton icon="close" label="Close" onClick={() => ref.current?.close()} />
      </div>
      <div class="help-body">
        <Keys />
        <Colours />
      </div>
    </dialog>
  );
}

export function Help(): JSX.Element | null {
  return isOpen.value ? <HelpDialog /> : null;
}
