import { button, byId, icon, make, within, write } from "../dom.js";

/** @import {Shell} from "../shell.js" */
/** @import {Notice} from "../messages.js" */

const ICONS = { progress: "loader-circle", offer: "info", error: "circle-alert", flash: "check" };
const FLASH_FOR = 8000;
const ENOUGH_TO_TELL = 3000;

export class NoticeList {
  /**
   * @param {Shell} shell
   * @param {(command: string) => unknown} run
   */
  constructor(shell, run) {
    this.shell = shell;
    this.run = run;
    /** @type {Map<string, HTMLElement>} */
    this.rows = new Map();
    /** @type {HTMLElement | null} */
    this.flashed = null;
    /** @type {WeakMap<Element, {time: number, done: number}>} A download that resumes does not begin at nothing. */
    this.began = new WeakMap();
  }

  /** @param {Notice[]} notices */
  show(notices) {
    const had = this.rows;
    this.rows = new Map();
    for (const notice of notices) {
      const key = `${notice.topic} ${notice.text}`;
      const row = had.get(key) || this.add(notice, () => this.shell.run("notice.dismiss", { topic: notice.topic }));
      this.rows.set(key, row);
      had.delete(key);
      const bar = row.querySelector("progress");
      if (bar) bar.value = notice.done / notice.total;
      const amount = row.querySelector(".amount");
      if (amount) write(amount, this.amount(row, notice));
    }
    for (const row of had.values()) row.remove();
    byId("welcome").classList.toggle("beside-notices", notices.length > 0);
  }

  /**
   * @param {Element} row
   * @param {Notice} notice
   */
  amount(row, { done, total }) {
    const now = performance.now();
    const first = this.began.get(row) || { time: now, done };
    if (done) this.began.set(row, first);
    const size = `${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
    if (now - first.time < ENOUGH_TO_TELL || done <= first.done) return size;
    const minutes = Math.round(((total - done) * (now - first.time)) / (done - first.done) / 60000);
    return `${size} · ${minutes < 1 ? "under 1 min" : minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`} left`;
  }

  /** @param {Pick<Notice, "kind" | "text"> & Partial<Notice>} notice What came of what the user just did. It replaces the last one. */
  flash(notice) {
    const row = this.add({ total: 0, action: "", command: "", ...notice }, () => row.remove());
    row.addEventListener("click", (event) => within(event, "button") && row.remove());
    if (this.flashed) this.flashed.remove();
    this.flashed = row;
    row.dataset.command = notice.command || "";
    const fade = () => (row.matches(":hover, :focus-within") ? setTimeout(fade, FLASH_FOR / 4) : row.remove());
    setTimeout(fade, FLASH_FOR);
  }

  withdrawUndo() {
    if (this.flashed && this.flashed.matches("[data-command=undo], [data-command=redo]")) this.flashed.remove();
  }

  /**
   * @param {Omit<Notice, "topic" | "done">} notice
   * @param {() => unknown} dismiss
   * @returns {HTMLElement}
   */
  add({ kind, text, total, action, command }, dismiss) {
    const body = make("div", "says", make("p", "", text));
    if (total) body.append(make("progress", ""), make("span", "amount"));
    if (action) body.append(button(action, () => this.run(command), action));
    const row = make("div", `panel notice ${kind}`, icon(ICONS[kind]), body);
    if (kind !== "progress") row.append(button("Dismiss", dismiss, icon("x")));
    byId("notices").append(row);
    return row;
  }
}
