import { ColorCategory } from '../api/colorCategory';

export const COLOR_CATEGORIES = Object.values(ColorCategory).filter(
  (colorCategory) => typeof colorCategory === 'number',
);

export function isGcCategory(colorCategory: ColorCategory): boolean {
  return colorCategory <= ColorCategory.IndirectGc;
}
