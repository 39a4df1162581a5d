/** The theme's colors and font, for what is drawn on a canvas. The style sheets define them. */
import { signal } from '@preact/signals';
import { ColorCategory } from '../../src/api/colorCategory';
import { COLOR_CATEGORIES } from '../../src/text/colorCategories';

export interface Color {
  css: string;
  /** As one pixel of an `ImageData`. */
  pixel: number;
  /** Black or white, whichever has more contrast with this color. */
  textColor: string;
}

const PHASE_SHADES = 6;
const ROLES = [
  'text',
  'muted',
  'background',
  'rule',
  'focus',
  'own',
  'library',
  'runtime',
  'match',
  'worse',
  'better',
] as const;

export type Theme = Record<(typeof ROLES)[number], Color> & {
  colorCategories: Color[];
  phases: Color[];
  fontFamily: string;
};

export function getCategoryVariable(colorCategory: ColorCategory): string {
  return `var(--category-${ColorCategory[colorCategory]})`;
}

function readTheme(): Theme {
  const style = getComputedStyle(document.body);
  const probe = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const color = (name: string): Color => {
    const css = style.getPropertyValue(`--${name}`);
    if (!probe) return { css, pixel: 0, textColor: css };
    probe.reset();
    probe.fillStyle = css;
    probe.fillRect(0, 0, 1, 1);
    const { data } = probe.getImageData(0, 0, 1, 1);
    const isLight = 0.299 * data[0] + 0.587 * data[1] + 0.114 * data[2] > 135;
    return { css, pixel: new Uint32Array(data.buffer)[0], textColor: isLight ? '#000' : '#fff' };
  };

  return {
    ...(Object.fromEntries(ROLES.map((role) => [role, color(role)])) as Record<(typeof ROLES)[number], Color>),
    colorCategories: COLOR_CATEGORIES.map((colorCategory) => color(`category-${ColorCategory[colorCategory]}`)),
    phases: Array.from({ length: PHASE_SHADES }, (_, shade) => color(`phase-${shade}`)),
    fontFamily: style.fontFamily,
  };
}

export const theme = signal(readTheme());

const observer = new MutationObserver(() => {
  theme.value = readTheme();
});
observer.observe(document.documentElement, { attributeFilter: ['style'] });
observer.observe(document.body, { attributeFilter: ['class'] });
