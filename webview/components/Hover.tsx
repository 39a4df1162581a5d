import { signal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { explainTerm, markTerms } from '../../src/text/glossary';
import { clampValue } from '../state/ranges';

const HINT_DELAY_MS = 400;
const GAP_PX = 14;

/** In the window's coordinates. */
export interface Point {
  clientX: number;
  clientY: number;
}

/** A popup next to a point, clamped to the window. */
export function Hover({ at, children }: { at: Point; children: ComponentChildren }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = ref.current as HTMLDivElement;
    const fitsBelow = at.clientY + GAP_PX + box.offsetHeight < innerHeight;
    const left = clampValue(at.clientX + GAP_PX, 0, innerWidth - box.offsetWidth - 4);
    const top = Math.max(0, fitsBelow ? at.clientY + GAP_PX : at.clientY - GAP_PX - box.offsetHeight);
    box.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
  });
  return (
    <div ref={ref} class="hover" role="tooltip">
      {children}
    </div>
  );
}

/** Shows the `data-hint` of whatever is under the pointer or has the keyboard's focus. */
export function Hints(): JSX.Element | null {
  const [shown, setShown] = useState<{ text: string; at: Point }>();
  useEffect(() => {
    let timer: number | undefined;
    const hide = (): void => {
      clearTimeout(timer);
      setShown(undefined);
    };
    const show = (event: Event): void => {
      hide();
      const element = (event.target as Element).closest<HTMLElement>('[data-hint]');
      const text = element?.dataset.hint;
      if (!text || (event.type === 'focusin' && !element.matches(':focus-visible'))) return;
      timer = window.setTimeout(() => {
        const { left, bottom } = element.getBoundingClientRect();
        const clientX = (event instanceof PointerEvent ? event.clientX : left) - GAP_PX;
        if (element.isConnected) setShown({ text, at: { clientX, clientY: bottom - GAP_PX / 2 } });
      }, HINT_DELAY_MS);
    };
    for (const type of ['pointerover', 'focusin']) addEventListener(type, show);
    for (const type of ['pointerout', 'pointerdown', 'focusout', 'keydown', 'wheel'])
      addEventListener(type, hide, true);
  }, []);
  return shown ? <Hover at={shown.at}>{shown.text}</Hover> : null;
}

/** A term with a tooltip, taken from `hint` or the glossary. */
export function Term({ text, hint = explainTerm(text) }: { text: string; hint?: string }): JSX.Element {
  return (
    <span class={hint && 'term'} data-hint={hint}>
      {text}
    </span>
  );
}

/** A line would otherwise break after the hyphen of a flag such as -Xmx. */
function markFlags(text: string): ComponentChildren {
  return text.split(/(?<=^|\s)(--?[A-Za-z]\S*)/).map((part, index) =>
    index % 2 === 1 ? (
      <span key={index} class="flag">
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** Text whose glossary terms have tooltips. */
export function Prose({ text }: { text: string }): JSX.Element {
  return (
    <>
      {markTerms(text).map((piece) => (piece.meaning ? <Term key={piece} text={piece.text} /> : markFlags(piece.text)))}
    </>
  );
}

const announcement = signal('');

/** Announces a canvas interaction through the ARIA live region. */
export function notifyScreenReader(text: string): void {
  announcement.value = text;
}

export function Announcer(): JSX.Element {
  return (
    <div class="visually-hidden" role="status">
      {announcement.value}
    </div>
  );
}
