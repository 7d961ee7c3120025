// The page by itself: a dictation pad for any browser.

import { byId, write, writeClipboard } from "../canvas/dom.js";
import { Line } from "./line.js";

/** @import {Heard} from "./messages.js" */

/** @type {RegExp} The two characters at a seam that takes a space. */
let spaced;
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const device = /** @type {HTMLSelectElement} */ (byId("device"));
const language = /** @type {HTMLSelectElement} */ (byId("language"));

export async function showPad() {
  const writing = await (await fetch("writing")).json();
  spaced = new RegExp(writing.spaced);
  const line = new Line(hear);
  const now = {
    state: "idle",
    failure: "",
    device: "",
    remark: "",
    partial: "",
    copied: "",
    session: sessionStorage.getItem("session") || "",
  };
  // A copy of this tab would get it too, and take this one's words.
  sessionStorage.removeItem("session");

  /** @param {Heard} heard */
  function hear(heard) {
    if (heard.type === "level") return meter(line.on ? heard.level : 0);
    if (heard.type === "partial") now.partial = heard.text;
    if (heard.type === "committed" && writeClipboard(text.value)) now.copied = text.value;
    if (heard.type === "remark") now.remark = heard.text;
    if (heard.type === "connected") {
      line.obey({ type: "inherit", session: now.session });
      now.session = heard.session;
    }
    if (heard.type === "final") {
      insert(heard.text);
      now.partial = heard.rest || "";
    }
    if (heard.type === "devices") {
      now.device = heard.problem;
      const listed = [...device.options].map((option) => option.value);
      device.append(...heard.names.filter((name) => !listed.includes(name)).map((name) => new Option(name, name)));
    }
    if (heard.type === "status") {
      Object.assign(now, { state: heard.state, failure: heard.text || "" });
      // No final will come, and the partial is the best that is known of those words.
      if (heard.state === "failed") hear({ type: "final", text: now.partial });
    }
    show();
  }

  function show() {
    const problem = now.failure || now.device;
    const listening = now.state === "listening" ? "Listening" : "Starting…";
    write(byId("toggle"), line.on ? "Stop" : "Start");
    byId("toggle").setAttribute("aria-pressed", String(line.on));
    write(byId("state"), line.on ? (problem ? "Not listening" : listening) : "");
    write(byId("problem"), line.on || now.partial ? problem || now.remark : "");
    write(byId("partial"), now.partial);
    write(byId("copy"), text.value && now.copied === text.value ? "Copied" : "Copy");
    text.placeholder = line.on ? "Speak when you like." : "Press Start and speak, or type.";
    if (now.partial) text.placeholder = "";
    // The box is as tall as its text, so that the partial comes straight after it.
    text.style.height = "0";
    text.style.height = `${text.scrollHeight}px`;
    if (text.selectionEnd === text.value.length) byId("sheet").scrollTop = byId("sheet").scrollHeight;
    sessionStorage.setItem("text", text.value);
  }

  function toggle() {
    line.obey({ type: "listen", on: !line.on });
    meter(0);
    text.focus();
    show();
  }

  /** @param {HTMLSelectElement} select */
  function remember(select) {
    localStorage.setItem(select.id, select.value);
    line.obey(select === device ? { type: "choose", device: select.value } : { type: "language", code: select.value });
  }

  byId("toggle").onclick = toggle;
  byId("copy").onclick = () => {
    const settling = line.parts && (line.on || now.partial);
    if (settling) line.obey({ type: "commit", number: 1 });
    else hear({ type: "committed", number: 1 });
  };
  byId("clear").onclick = () => {
    // In this way Ctrl+Z brings it back.
    text.focus();
    text.select();
    document.execCommand("delete");
  };
  text.oninput = onresize = show;
  byId("sheet").onclick = () => text.focus();
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    toggle();
  });
  for (const type of ["focus", "blur"])
    addEventListener(type, () => line.obey({ type: "focus", on: type === "focus" }));
  addEventListener("beforeunload", (event) => text.value.trim() && text.value !== now.copied && event.preventDefault());
  addEventListener("pagehide", () => {
    hear({ type: "final", text: now.partial });
    sessionStorage.setItem("session", now.session);
  });

  const chosen = localStorage.getItem("device");
  if (chosen) device.append(new Option(chosen, chosen, false, true));
  for (const select of [device, language]) select.onchange = () => remember(select);
  remember(device);
  text.value = sessionStorage.getItem("text") || "";
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const followTheme = () => document.body.classList.toggle("dark", dark.matches);
  dark.onchange = followTheme;
  followTheme();
  /** @type {HTMLElement} */ (document.querySelector("main")).hidden = false;
  line.obey({ type: "focus", on: true });
  text.focus();
  show();
  listLanguages(writing.languages);
  remember(language);
}

/** @param {number} level */
function meter(level) {
  byId("meter").setAttribute("aria-valuenow", String(level));
  /** @type {HTMLElement} */ (byId("meter").firstElementChild).style.transform = `scaleX(${level})`;
}

/** @param {string} words They go in at the caret, and after a selection, which they could not give back. */
function insert(words) {
  if (!words) return;
  const at = text.selectionEnd;
  text.setRangeText(space(text.value.slice(0, at), words) + words + space(words, text.value.slice(at)), at, at, "end");
}

/**
 * @param {string} left
 * @param {string} right
 */
function space(left, right) {
  return spaced.test(left.slice(-1) + right.slice(0, 1)) ? " " : "";
}

/** @param {string[]} codes */
function listLanguages(codes) {
  const names = new /** @type {any} */ (Intl).DisplayNames([], { type: "language" });
  const options = codes.map((code) => new Option(names.of(code), code));
  language.append(...options.sort((a, b) => a.text.localeCompare(b.text)));
  language.value = localStorage.getItem("language") || "";
}
