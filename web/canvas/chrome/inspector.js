import { button, icon, make, write, writeClipboard } from "../dom.js";
import { readout, showIn } from "./readout.js";

/** @import {Desk} from "../desk.js" */

const REFRESH = 400;

/** @param {Desk} desk */
export function addInspector(desk) {
  /** @type {(() => void) | null} */
  let toggle = null;
  desk.own.set("inspector.open", () => (toggle = toggle || inspector(desk))());
}

/**
 * @param {Desk} desk
 * @returns {() => void} Opens or closes it.
 */
function inspector({ keys, shell }) {
  const names = ["System prompt", "Visible context", "The last 512 events, oldest first"];
  const [prompt, context, events] = names.map(readout);
  const [promptPane, contextPane, eventsPane] = [prompt, context, events].map((box, i) =>
    make("label", "", names[i], box),
  );
  const said = make("span", "aside selectable");
  said.setAttribute("role", "status");
  const dialog = make(
    "dialog",
    "panel inspector",
    make(
      "header",
      "",
      make("h2", "", "Event inspector"),
      make("span", "aside", "The SDK’s own persistent memory is off"),
      button("Close", close, icon("x")),
    ),
    make("div", "panes", promptPane, contextPane),
    eventsPane,
    make(
      "footer",
      "",
      button("Copy all", copy, icon("copy"), "Copy all"),
      button("Download JSONL", save, icon("download"), "Download JSONL"),
      button("Clear log", () => shell.run("events.clear").then(refresh), icon("eraser"), "Clear log"),
      said,
    ),
  );
  dialog.setAttribute("aria-label", "Event inspector");
  document.body.append(dialog);
  let timer = 0;
  /** @type {Element | null} */
  let cameFrom = null;

  async function refresh() {
    clearTimeout(timer);
    const { value } = await shell.run("inspector.read");
    const atEnd = events.scrollHeight - events.scrollTop - events.clientHeight < 24;
    showIn(prompt, value.prompt);
    showIn(context, value.context || "Nothing goes with the next thought but its own conversation.");
    showIn(events, value.events);
    if (atEnd) events.scrollTop = events.scrollHeight;
    clearTimeout(timer);
    if (dialog.open) timer = setTimeout(refresh, REFRESH);
    return value.events;
  }

  async function copy() {
    writeClipboard(await refresh());
    write(said, "Copied");
  }

  async function save() {
    const { value, error } = await shell.run("events.save");
    write(said, error || `Saved as ${value}`);
  }

  function close() {
    dialog.close();
    if (cameFrom instanceof HTMLElement) cameFrom.focus();
  }

  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" && (keys.command(event) || { command: "" }).command !== "inspector.open") return;
    event.preventDefault();
    close();
  });
  return () => {
    if (dialog.open) return close();
    cameFrom = document.activeElement;
    write(said, "");
    dialog.showModal();
    events.focus();
    refresh();
  };
}
