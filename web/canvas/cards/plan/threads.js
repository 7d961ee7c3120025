import { button, icon, label, make, write } from "../../dom.js";
import { Editor } from "../editor.js";
import { byline } from "./byline.js";

/** @import {SectionView, ThreadView} from "../../messages.js" */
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
    this.section = section;
    this.quote = Object.assign(make("q", ""), { dir: "auto" });
    this.editor = new CommentEditor(id, section, shell, "Comment, then Enter", leave);
    this.draft = make("div", "thread", make("div", "on", this.quote), this.editor.element);
    this.draft.hidden = true;
    this.editor.box.addEventListener("blur", () => (this.draft.hidden = !this.editor.busy));
    this.count = make("span", "");
    this.fold = button("Show or hide the resolved threads", () => this.toggle(), icon("check-check"), this.count);
    this.fold.className = "fold";
    this.fold.setAttribute("aria-expanded", "false");
    this.element = make("div", "threads selectable", this.draft, this.fold);
  }

  /** @returns {Editor[]} */
  get editors() {
    return [this.editor, ...[...this.rows.values()].map((row) => row.editor)];
  }

  /** @param {SectionView} section */
  show({ threads, unsent, unsent_quote }) {
    this.editor.receive(unsent);
    write(this.quote, unsent_quote || "The whole section");
    this.draft.hidden = !unsent && !this.editor.focused;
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

  /** @param {Record<string, unknown>} place What the new thread is on. */
  begin(place) {
    this.shell.run("comment.begin", { id: this.id, section: this.section, ...place });
    this.draft.hidden = false;
    this.editor.focus();
  }

  /** @param {string} thread */
  focus(thread) {
    const row = this.rows.get(thread);
    if (row) row.editor.focus();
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
    this.editor = new CommentEditor(id, thread, shell, "Reply", leave);
    this.element = make(
      "div",
      "thread",
      make("div", "on", this.quote, this.resolve),
      this.comments,
      this.editor.element,
    );
  }

  /** @param {ThreadView} thread */
  show({ quote, gone, resolved, comments, unsent }) {
    this.editor.receive(unsent);
    this.element.classList.toggle("unsent", Boolean(unsent));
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

/** The shell has its words, so speech reaches them and they outlive the window. Enter sends. */
class CommentEditor extends Editor {
  /**
   * @param {string} id
   * @param {string} box Its thread, or the section in which it begins one.
   * @param {Shell} shell
   * @param {string} prompt
   * @param {() => void} leave
   */
  constructor(id, box, shell, prompt, leave) {
    super(id, shell, prompt);
    this.comment = box;
    this.sent = false;
    this.leave = leave;
    this.box.addEventListener("keydown", (event) => this.press(event));
    this.reflect(false);
  }

  get busy() {
    return this.focused || Boolean(this.box.value);
  }

  /**
   * @param {string} before
   * @param {string} after
   */
  send(before, after) {
    this.sent = false;
    const given = { id: this.id, box: this.comment, before, after };
    return this.shell.send({ type: "run", command: "comment.type", arguments: given });
  }

  /** @param {boolean} follow */
  reflect(follow) {
    super.reflect(follow);
    if (!this.sent || !follow || this.box.value || this.partial) return;
    this.sent = false;
    if (this.focused) this.leave();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    // The canvas's Undo knows nothing of these words, so the box keeps its own.
    if (/^[zy]$/i.test(event.key)) return event.stopPropagation();
    if (event.key === "Escape") this.leave();
    else if (event.key !== "Enter" || event.shiftKey) return;
    else {
      this.sent = Boolean(this.box.value || this.partial);
      this.shell.run("comment.send", { id: this.id, box: this.comment });
    }
    event.preventDefault();
    event.stopPropagation();
  }
}
