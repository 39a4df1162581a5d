import { signal } from '@preact/signals';
import { createRef, type JSX } from 'preact';
import type { ItemLocation } from '../../src/api/timeline';
import { IconButton, TextBox } from '../components/controls';
import { sendUserRequest } from '../host/engine';
import { pushHistory } from '../state/history';
import { followLink, selectItem } from '../state/navigation';
import { createPersistedSignal } from '../state/persistedSignal';
import { pickedItem } from '../state/selection';
import { view } from '../state/view';

const text = createPersistedSignal('search', '');
const outcome = signal<'searching' | 'none'>();
const input = createRef<HTMLInputElement>();
let lastMatch: ItemLocation | undefined;

export function focusSearch(): void {
  input.current?.focus();
  input.current?.select();
}

export async function findMatch(backward: boolean): Promise<void> {
  const searchText = text.value;
  if (!searchText.trim() || outcome.value === 'searching') return;
  // The search continues from the last match only while that is the selected item.
  const previous = lastMatch?.item === pickedItem.value?.item ? lastMatch : undefined;
  const fromNs = previous?.range.fromNs ?? (backward ? view.value.toNs : view.value.fromNs);
  outcome.value = 'searching';
  const match = await sendUserRequest('search', { text: searchText.trim(), fromNs, after: previous?.item, backward });
  if (searchText !== text.value) return;
  outcome.value = match === null ? 'none' : undefined;
  if (!match) return;
  lastMatch = match;
  pushHistory(() => {
    followLink({ to: 'timeline', ...match });
    selectItem(match);
  });
}

export function Search(): JSX.Element {
  const [previous, next] = [(): void => void findMatch(true), (): void => void findMatch(false)];
  return (
    <search class={`search ${outcome.value ?? ''}`}>
      <span role="status">{outcome.value === 'none' && 'No match'}</span>
      <TextBox
        label="Search functions, regions and logs"
        placeholder="Search"
        value={text.value}
        inputRef={input}
        keys={{ Enter: next, 'Shift+Enter': previous }}
        onInput={(typed) => {
          text.value = typed;
          outcome.value = undefined;
          lastMatch = undefined;
        }}
      />
      <IconButton icon="arrow-up" label="Previous match" keys="Shift+Enter" disabled={!text.value} onClick={previous} />
      <IconButton icon="arrow-down" label="Next match" keys="Enter" disabled={!text.value} onClick={next} />
    </search>
  );
}
