import { useState } from 'preact/hooks';
import { createPersistedSignal } from './persistedSignal';

const MAX_STATES = 40;

/** The states changed last, newest at the end. */
const recent = createPersistedSignal<[key: string, state: object][]>('recent', []);

/** Component state that is restored after Back, a tab switch or a reload. It must be plain JSON. */
export function usePersistedState<State extends object>(
  key: string,
  initial: State,
): [State, (change: Partial<State>) => void] {
  const stored = (): State => (recent.peek().find(([other]) => other === key)?.[1] as State | undefined) ?? initial;
  // Subscribing to `recent` would render every table whenever one scrolls.
  const [, renderWith] = useState<State>();
  const update = (change: Partial<State>): void => {
    const next = { ...stored(), ...change };
    const others = recent.peek().filter(([other]) => other !== key);
    recent.value = [...others.slice(1 - MAX_STATES), [key, next]];
    renderWith(next);
  };
  return [stored(), update];
}
