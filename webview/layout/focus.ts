/** When VS Code returns to the view, it focuses the document and not the element that had the focus. */
export function restoreFocusOnReturn(): void {
  let lastFocused: HTMLElement | undefined;
  document.addEventListener('focusin', ({ target }) => {
    lastFocused = target as HTMLElement;
  });
  window.addEventListener('focus', () => {
    if (document.activeElement === document.body) lastFocused?.focus({ preventScroll: true });
  });
}
