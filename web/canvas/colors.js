/** JSON Canvas's six, which are numbered from 1. Each theme has its own shade of them. */
export const PRESETS = ["red", "orange", "yellow", "green", "cyan", "purple"];

/**
 * As CSS. Empty for none, and for anything that is not a colour.
 * @param {string} color
 */
export function tint(color) {
  if (/^[1-6]$/.test(color)) return `var(--${PRESETS[Number(color) - 1]})`;
  return /^#([\da-f]{3}){1,2}$/i.test(color) ? color : "";
}
