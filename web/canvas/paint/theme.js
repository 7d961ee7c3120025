import { PRESETS, tint } from "../colors.js";

/** @import {Shell} from "../shell.js" */

/**
 * Only the browser knows this, since it may be on another machine than the shell.
 * @param {Shell} shell
 */
export function followSystemTheme(shell) {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const tell = () => shell.run("theme.system", { dark: dark.matches });
  dark.onchange = tell;
  tell();
}

/** The page's CSS variables, as a 2D canvas needs them. */
export class Theme {
  constructor() {
    const style = getComputedStyle(document.body);
    const read = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
    this.paper = read("paper");
    this.dot = read("dot");
    this.card = read("card");
    this.edge = read("edge");
    this.wire = read("wire");
    this.ink = read("ink");
    this.quiet = read("quiet");
    this.accent = read("accent");
    this.font = style.fontFamily;
    this.tints = new Map(PRESETS.map((name, i) => [String(i + 1), read(name)]));
  }

  /**
   * @param {string} color An entity's or a link's.
   * @param {string} otherwise
   */
  tint(color, otherwise) {
    return (color && (this.tints.get(color) || tint(color))) || otherwise;
  }
}
