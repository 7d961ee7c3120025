import { button, icon, label, make, within, write, writeClipboard } from "../dom.js";
import { Card } from "./card.js";
import { ScrollingProse } from "./prose.js";
import { WebHands } from "./web-hands.js";
import { WebStream } from "./web-stream.js";

/** @import {Shape} from "../board.js" */
/** @import {Point} from "../boxes.js" */
/** @import {Camera} from "../camera.js" */
/** @import {Body, Copied, PageState, PageQuestion, Remark} from "../messages.js" */
/** @import {Means} from "./card.js" */

const REMARK_STAYS = 7000;
/** @type {WebStream | null} */
let stream = null;

/** A web page: live, as a reader view, or as the picture that was kept of it. */
export class WebCard extends Card {
  /**
   * @param {Shape} shape
   * @param {Means} means
   */
  constructor(shape, means) {
    super(shape, means);
    this.stream = stream = stream || new WebStream();
    this.address = this.picture = this.asked = this.sized = "";
    this.zoom = 1;
    this.remarking = 0;
    /** @type {PageState} */
    this.state = { type: "pagestate", id: shape.id, mode: "kept" };

    this.back = button("Back (Alt+Left)", () => this.run("web.back"), icon("arrow-left"));
    this.forward = button("Forward (Alt+Right)", () => this.run("web.forward"), icon("arrow-right"));
    this.reload = button("Reload (F5)", () => this.run("web.reload"), icon("rotate-cw"));
    this.stop = button("Stop loading", () => this.run("web.stop"), icon("x"));
    this.title = Object.assign(make("h2", ""), { dir: "auto" });
    this.site = button("Change the address", () => this.editAddress());
    this.site.className = "site";
    this.field = Object.assign(make("input", ""), { placeholder: "Type an address", spellcheck: false, hidden: true });
    label(this.field, "Address");
    this.field.addEventListener("keydown", (event) => this.addressKey(event));
    this.field.addEventListener("blur", () => document.activeElement === this.field || this.showAddress());
    const outside = button("Open in my browser", () => this.run("web.external"), icon("external-link"));
    const steps = [this.back, this.forward, this.reload, this.stop];
    const names = [
      this.site,
      this.title,
      this.field,
      make("span", "chip leave", "Esc leaves"),
      make("span", "chip reader", "Reader view"),
    ];

    this.kept = make("div", "kept");
    this.screen = Object.assign(make("canvas", "takes-pointer"), { hidden: true });
    this.prose = new ScrollingProse(this);
    this.prose.element.classList.add("selectable");
    this.prose.element.addEventListener("click", (event) => this.follow(event));
    this.hands = new WebHands(this, means.keys);
    this.veil = make("div", "veil");
    this.remark = Object.assign(make("p", "remark panel"), { hidden: true });
    this.remark.setAttribute("role", "status");
    this.view = make("div", "view", this.kept, this.prose.element, this.screen, this.hands.box, this.veil, this.remark);
    this.element.append(make("nav", "", ...steps, ...names, outside, this.enlargeButton()), this.view);
    this.showState();
  }

  /** The page's size, and how large it is on the screen. */
  get viewport() {
    return { width: this.view.offsetWidth, height: this.view.offsetHeight, scale: this.zoom * devicePixelRatio };
  }

  /**
   * @param {string} command
   * @param {Record<string, unknown>} more
   */
  run(command, more = {}) {
    return this.shell.run(command, { id: this.shape.id, ...more });
  }

  /** @param {number} pages A live page gets them as a turn of the wheel over its middle. */
  scrollBy(pages) {
    if (this.screen.hidden) return super.scrollBy(pages);
    const { x, y, width, height } = this.screen.getBoundingClientRect();
    const turn = { deltaY: pages * height, clientX: x + width / 2, clientY: y + height / 2 };
    this.screen.dispatchEvent(new WheelEvent("turn", turn));
  }

  /**
   * @param {Camera} camera
   * @param {Point} anchor
   */
  place(camera, anchor) {
    super.place(camera, anchor);
    const { marks } = this.shape;
    const { width, height } = this.enlarged ? camera : this.shape;
    this.zoom = this.enlarged ? 1 : marks.pinned ? marks.scale : camera.zoom;
    const sized = [width, height, this.zoom, devicePixelRatio].join();
    if (sized !== this.sized) this.stream.place(this);
    this.sized = sized;
  }

  /** @param {Body} body */
  fill(body) {
    super.fill(body);
    if (this.address && body.about !== this.address) this.prose.element.scrollTop = this.scroll = 0;
    this.address = body.about;
    write(this.title, (this.title.title = body.title));
    write(this.site, siteOf(this.address));
    label(this.site, `${this.address}\nClick to change the address`);
    this.prose.show(body.html);
    if (document.activeElement !== this.field) this.showAddress();
    this.showState();
  }

  remove() {
    super.remove();
    this.stream.remove(this);
  }

  edit() {
    if (!this.address) return this.editAddress();
    if (this.state.mode === "kept") this.run("web.open");
    this.hands.box.focus();
  }

  /** @param {MouseEvent} event */
  press(event) {
    return this.hands.press(event);
  }

  /** @param {PageState | Remark | Copied} message */
  hear(message) {
    if (message.type === "copied") return writeClipboard(message.text);
    if (message.type === "pagestate") {
      this.state = message;
      return this.showState();
    }
    write(this.remark, message.text);
    this.remark.hidden = false;
    clearTimeout(this.remarking);
    this.remarking = setTimeout(() => (this.remark.hidden = true), REMARK_STAYS);
  }

  /**
   * @param {ImageBitmap} frame
   * @param {number} scale
   */
  draw(frame, scale) {
    const { screen } = this;
    const { width, height } = frame;
    if (this.state.mode !== "live") return;
    if (screen.width !== width || screen.height !== height) Object.assign(screen, { width, height });
    Object.assign(screen.style, { width: `${width / scale}px`, height: `${height / scale}px` });
    /** @type {CanvasRenderingContext2D} */ (screen.getContext("2d", { alpha: false })).drawImage(frame, 0, 0);
    if (!screen.hidden) return;
    screen.hidden = false;
    this.showState();
  }

  showState() {
    const { mode, loading, back, forward, cursor, question, problem } = this.state;
    Object.assign(this.element.dataset, { mode, loading: Boolean(loading) });
    [this.back.disabled, this.forward.disabled] = [!back, !forward];
    [this.reload.hidden, this.stop.hidden] = [Boolean(loading), !loading];
    this.hands.box.tabIndex = mode === "live" ? 0 : -1;
    if (mode !== "live" && !loading && document.activeElement === this.hands.box) this.element.focus();
    this.screen.style.cursor = cursor || "";
    if (mode !== "live") this.screen.hidden = true;
    if (this.screen.hidden) this.showKept();
    this.prose.element.hidden = mode === "live" || Boolean(this.shape.marks.picture);
    const bare = this.screen.hidden && !this.shape.marks.picture && (mode === "live" || !this.prose.html);
    const asked = JSON.stringify([
      question,
      problem,
      bare && [loading, this.address],
      mode === "kept" && !loading,
      !this.address,
    ]);
    if (asked === this.asked) return;
    this.asked = asked;
    const had = this.veil.contains(document.activeElement);
    this.veil.textContent = "";
    this.veil.className = `veil ${question ? "asking" : problem || bare ? "bare" : "over"}`;
    if (question) this.ask(question);
    else this.veil.append(...this.explanation(bare));
    if (had && !question) (mode === "live" ? this.hands.box : this.element).focus();
  }

  showKept() {
    const { picture } = this.shape.marks;
    if (picture === this.picture) return;
    this.picture = picture;
    this.kept.textContent = "";
    if (picture) this.kept.append(Object.assign(this.pictures.element(picture), { alt: "" }));
  }

  /** @param {boolean} bare There is nothing of the page to show. */
  explanation(bare) {
    const { mode, loading, problem } = this.state;
    const load = (/** @type {string} */ name, /** @type {string} */ face) =>
      button(name, () => this.run("web.reload"), icon(face), name);
    if (problem) return [icon("circle-alert"), make("p", "", problem), load("Try again", "rotate-cw")];
    if (!this.address && mode === "kept") return [icon("globe"), make("p", "", "Type an address and press Enter.")];
    if (!bare) return mode === "kept" && !loading ? [load("Load the page", "play")] : [];
    const words = make("p", "", loading ? `Loading ${siteOf(this.address)}…` : this.address);
    return [icon("globe"), words, ...(loading ? [] : [load("Load the page", "play")])];
  }

  /** @param {PageQuestion} question It takes the keys only from its own page. */
  ask({ kind, text, suggested }) {
    const field = Object.assign(make("input", ""), { value: suggested, hidden: kind !== "prompt" });
    label(field, "Your answer");
    const answer = (/** @type {boolean} */ accept) =>
      this.stream.send({ type: "answer", id: this.shape.id, accept, text: field.value });
    const yes = Object.assign(
      button("OK", () => answer(true), "OK"),
      { className: "yes" },
    );
    const no = Object.assign(
      button("Cancel", () => answer(false), "Cancel"),
      { hidden: kind === "alert" },
    );
    const words = [make("h3", "", `${siteOf(this.address)} says`), make("p", "selectable", text)];
    const box = make("div", "question panel", ...words, field, make("footer", "", no, yes));
    box.setAttribute("role", "alertdialog");
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" && !(event.key === "Enter" && event.target === field)) return;
      event.stopPropagation();
      event.preventDefault();
      answer(event.key === "Enter");
    });
    this.veil.append(box);
    if (document.activeElement !== this.hands.box) return;
    (field.hidden ? yes : field).focus();
    field.select();
  }

  editAddress() {
    this.showAddress(true);
    this.field.focus();
    this.field.select();
  }

  /** @param {boolean} editing */
  showAddress(editing = !this.address && this.state.mode === "kept") {
    this.field.value = this.address;
    this.field.hidden = !editing;
    this.site.hidden = this.title.hidden = editing;
  }

  /** @param {KeyboardEvent} event */
  async addressKey({ key, isComposing }) {
    if (key === "Escape") this.element.focus();
    if (key !== "Enter" || isComposing) return;
    const { error } = await this.run("web.open", { address: this.field.value });
    if (!error) this.hands.box.focus();
  }

  /** @param {MouseEvent} event A link in the reader view opens in the same card. */
  follow(event) {
    const link = within(event, "a[href^=http]");
    if (!link) return;
    event.preventDefault();
    this.run("web.open", { address: link.getAttribute("href") });
  }
}

/** @param {string} address Its host, in the form that cannot pass for another. */
function siteOf(address) {
  return Object.assign(make("a", ""), { href: address.includes("://") ? address : "about:" }).host || address;
}
