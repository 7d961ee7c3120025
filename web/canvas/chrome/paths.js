// Asks for a path. A browser's own file dialog never tells the page one.

/** @import {Desk} from "../desk.js" */
/** @import {Choice, Offer} from "./picker.js" */
/** @typedef {{typed: string, paths: string[], folders: Choice[]}} Listing The line, and what its folder has of that name. */

// A whole path that is typed or pasted after the folder takes its place.
const LEFT_BEHIND = /^.*\/(?=~?\/)/;

/**
 * @param {Pick<Desk, "picker" | "shell">} desk
 * @param {string} prompt
 * @param {string} start
 * @param {(listing: Listing) => Offer} offer
 */
export function askForPath({ picker, shell }, prompt, start, offer) {
  /** @param {string} line */
  async function source(line) {
    const typed = line.replace(LEFT_BEHIND, "");
    if (typed !== line) picker.input.value = typed;
    /** @type {string[]} */
    const paths = (await shell.run("files.list", { start: typed })).value || [];
    return offer({ typed, paths, folders: paths.filter((path) => path.endsWith("/")).map((path) => entry(path)) });
  }
  picker.open(prompt, source, start);
}

/**
 * @param {string} path
 * @param {() => unknown} act For a file. Choosing a folder goes into it.
 * @returns {Choice}
 */
export function entry(path, act = () => {}) {
  const title = path.replace(/.*\/(?=.)/, "");
  return path.endsWith("/") ? { title, act, icon: "folder", completes: path } : { title, act, icon: "file" };
}
