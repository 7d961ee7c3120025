import { button, icon, label, make, write } from "../../dom.js";
import { byline } from "./byline.js";

/** @import {Result, ThreadView} from "../../messages.js" */
/** @import {Shell} from "../../shell.js" */

/** The threads under a section. Resolved ones fold away. */
export class Threads {
  /**
   * @param {string} id
   * @param {string} section
   * @param {Shell} shell
   * @param {() => void} leave Puts the focus back on the section.
   */
  constructor(id, section, shell, leave) {
    this.id = id;
    this.shell = shell;
    this.leave = leave;
    /** @type {Map<string, ThreadRow>} */
    this.rows = new Map();
    /** @type {Record<string, unknown>} What the new thread is on. */
    this.place = {};
    this.quote = Object.assign(make("q", ""), { dir: "auto" });
    this.box = commentBox(
      "Comment, then Enter",
      (text) => shell.run("plan.comment", { id, section, text, ...this.place }),
      leave,
    );
    this.draft = make("div", "thread", make("div", "on", this.quote), this.box);
    this.draft.hidden = true;
    this.box.addEventListener(
      "blur",
      () => (this.draft.hidden = document.activeElement !== this.box && !this.box.value),
    );
    this.count = make("span", "");
    this.fold = button("Show or hide the resolved threads", () => this.toggle(), icon("check-check"), this.count);
    this.fold.className = "fold";
    this.fold.setAttribute("aria-expanded", "false");
    this.element = make("div", "threads selectable", this.draft, this.fold);
  }

  /** Words that have not been sent live only here. */
  get busy() {
    return [...this.element.querySelectorAll("textarea")].some((box) => box.value || box === document.activeElement);
  }

  /** @param {ThreadView[]} threads */
  show(threads) {
    const had = this.rows;
    this.rows = new Map(
      threads.map(({ id }) => [id, had.get(id) || new ThreadRow(this.id, id, this.shell, this.leave)]),
    );
    for (const [id, row] of had) if (!this.rows.has(id)) row.element.remove();
    [...this.rows.values()].forEach((row, i) => {
      row.show(threads[i]);
      if (!row.element.parentNode) this.draft.before(row.element);
    });
    const resolved = threads.filter((thread) => thread.resolved).length;
    this.fold.hidden = !resolved;
    write(this.count, `${resolved} resolved`);
  }

  toggle() {
    this.fold.setAttribute("aria-expanded", String(this.element.classList.toggle("unfolded")));
  }

  /**
   * @param {string} quote
   * @param {Record<string, unknown>} place
   */
  begin(quote, place) {
    this.place = place;
    write(this.quote, quote.trim() || "The whole section");
    this.draft.hidden = false;
    this.box.focus();
  }

  /** @param {string} thread */
  focus(thread) {
    const row = this.rows.get(thread);
    if (row) row.box.focus();
  }
}

class ThreadRow {
  /**
   * @param {string} id
   * @param {string} thread
   * @param {Shell} shell
   * @param {() => void} leave
   */
  constructor(id, thread, shell, leave) {
    this.resolved = false;
    this.drawn = "";
    this.quote = Object.assign(make("q", ""), { dir: "auto" });
    this.comments = make("div", "");
    this.verb = make("span", "");
    const resolve = () => {
      if (document.activeElement === this.resolve) leave();
      shell.run("plan.resolve", { id, thread, resolved: !this.resolved });
    };
    this.resolve = button("Resolve", resolve, this.verb);
    this.box = commentBox("Reply", (text) => shell.run("plan.reply", { id, thread, text }), leave);
    this.element = make("div", "thread", make("div", "on", this.quote, this.resolve), this.comments, this.box);
  }

  /** @param {ThreadView} thread */
  show({ quote, gone, resolved, comments }) {
    this.resolved = resolved;
    this.element.classList.toggle("resolved", resolved);
    this.quote.classList.toggle("gone", gone);
    this.quote.title = gone ? "This passage is no longer in the plan" : "";
    write(this.quote, quote || "The whole section");
    write(this.verb, resolved ? "Reopen" : "Resolve");
    label(this.resolve, `${this.verb.textContent} the thread`);
    if (this.drawn === JSON.stringify(comments)) return;
    this.drawn = JSON.stringify(comments);
    this.comments.textContent = "";
    for (const comment of comments) {
      const words = Object.assign(make("p", ""), { dir: "auto", textContent: comment.text });
      this.comments.append(make("div", "comment", ...byline(comment), words));
    }
  }
}

/**
 * Enter sends. The words stay until the shell has taken them.
 * @param {string} prompt
 * @param {(text: string) => Promise<Result>} send
 * @param {() => void} leave
 */
function commentBox(prompt, send, leave) {
  const box = Object.assign(make("textarea", ""), { placeholder: prompt, rows: 1, dir: "auto", spellcheck: false });
  box.setAttribute("aria-label", prompt);
  let sending = false;

  function fit() {
    box.style.height = "";
    if (box.value) box.style.height = `${box.scrollHeight}px`;
  }

  async function submit() {
    const text = box.value;
    sending = true;
    const { error } = await send(text);
    sending = false;
    if (error) return;
    if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    fit();
    if (!box.value && document.activeElement === box) leave();
  }

  box.addEventListener("input", fit);
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    // The canvas's Undo knows nothing of these words, so the box keeps its own.
    if (/^[zy]$/i.test(event.key)) return event.stopPropagation();
    if (event.key === "Escape") leave();
    else if (event.key !== "Enter" || event.shiftKey) return;
    else if (box.value.trim() && !sending) submit();
    event.preventDefault();
    event.stopPropagation();
  });
  return box;
}
