// A browser never passes some keys to a page. A command that has one gets another.

/** @import {Shortcut} from "../messages.js" */

// Those of Chromium and of Firefox together, so that there is one set to learn. A Mac keeps a few more.
const KEPT = /^primary\+((shift\+)?([nqtw]|tab|pageup|pagedown)|shift\+p|f4)$/;
const KEPT_ON_A_MAC = /^primary\+[hm,]$/;
// With Alt, these are the desktop's.
const HOPELESS = /\+(tab|f4)$/;

/**
 * Alt takes the place of Primary. It joins Primary if that key is taken, and on a Mac, where Option alone writes.
 * @param {Shortcut[]} shortcuts
 * @param {boolean} mac
 * @returns {Shortcut[]}
 */
export function forBrowser(shortcuts, mac) {
  const kept = (/** @type {string} */ key) => KEPT.test(key) || (mac && KEPT_ON_A_MAC.test(key));
  const taken = shortcuts.reduce((all, { keys }) => all.concat(keys), /** @type {string[]} */ ([]));
  return shortcuts.map((shortcut) => {
    const keys = shortcut.keys.filter((key) => !kept(key));
    for (const key of shortcut.keys.filter((one) => kept(one) && !HOPELESS.test(one))) {
      const others = (mac ? ["primary+alt"] : ["alt", "primary+alt"]).map((held) => key.replace("primary", held));
      const free = others.find((other) => !taken.includes(other));
      if (keys.length || !free) break;
      keys.push(free);
      taken.push(free);
    }
    return { ...shortcut, keys };
  });
}
