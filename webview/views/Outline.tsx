/** The sections of the visible page, beside the tabs: a table of a million rows must not hide those below it. */
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Section } from '../../src/api/page';

const entries = signal<{ title: string; index: number }[]>([]);

export function useOutline(sections: Section[] | undefined): void {
  useLayoutEffect(() => {
    const titled = sections?.flatMap(({ title }, index) => (title ? [{ title, index }] : [])) ?? [];
    entries.value = titled.length > 1 && sections?.some(({ type }) => type === 'table') ? titled : [];
    return () => {
      entries.value = [];
    };
  }, [sections]);
}

function scrollToSection(index: number): void {
  const section = document.querySelectorAll<HTMLElement>('.page > .section')[index];
  section.closest('.scroller')?.scrollTo({ top: section.offsetTop - 4 });
  section.querySelector<HTMLElement>('[role=grid], [role=application]')?.focus({ preventScroll: true });
}

export function Outline(): JSX.Element {
  return (
    <nav class="outline" aria-label="Sections" hidden={entries.value.length === 0}>
      {entries.value.map(({ title, index }) => (
        <button key={index} type="button" onClick={() => scrollToSection(index)}>
          {title}
        </button>
      ))}
    </nav>
  );
}
