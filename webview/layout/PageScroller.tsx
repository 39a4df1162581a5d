import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { recordPageScroll } from '../components/Scrollbar';

const scrolledPx = new Map<string, number>();

interface Props {
  /** Identifies the page. Also pass it as `key`. */
  pageKey: string;
  label?: string;
  children: ComponentChildren;
}

/** Holds one page of the panel, scrolled to where the user left it. */
export function PageScroller({ pageKey, label, children }: Props): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const scroller = ref.current as HTMLDivElement;
    // Following a link unmounts the focused element, so the focus has to be restored.
    if (document.hasFocus() && document.activeElement === document.body) scroller.focus({ focusVisible: false });

    // The page grows as its tables arrive, so the scroll offset is reapplied until it is reached or the user scrolls.
    const top = scrolledPx.get(pageKey) ?? 0;
    const growth = new ResizeObserver(() => {
      scroller.scrollTo({ top });
      if (scroller.scrollTop >= top - 1) growth.disconnect();
    });
    for (const content of scroller.children) growth.observe(content);
    for (const type of ['wheel', 'pointerdown', 'keydown']) scroller.addEventListener(type, () => growth.disconnect());
    return () => growth.disconnect();
  }, [pageKey]);
  return (
    <div
      ref={ref}
      class="scroller"
      role="tabpanel"
      tabIndex={0}
      aria-label={label}
      onScroll={(event) => {
        recordPageScroll(event);
        scrolledPx.set(pageKey, event.currentTarget.scrollTop);
      }}
    >
      {children}
    </div>
  );
}
