import { ConversationCard } from "../cards/conversation.js";
import { byId } from "../dom.js";

/** @import {Card} from "../cards/card.js" */
/** @import {Desk} from "../desk.js" */
/** @import {Found, Hit} from "../messages.js" */

/** @type {Record<string, string>} */
const ICONS = {
  text: "sticky-note",
  conversation: "message-circle",
  image: "image",
  browser: "globe",
  group: "group",
  plan: "clipboard-list",
  code: "code",
  table: "table",
  checklist: "list-checks",
  chart: "chart-column",
};

/** @param {Desk} desk */
export function addSearch({ board, layer, own, picker, shell }) {
  /** Before anything is typed: the conversations and plans, the newest first. */
  function conversations() {
    const cards = [...board.shapes.values()].filter(({ kind }) => kind === "conversation" || kind === "plan");
    const choices = cards
      .sort((a, b) => Number(a.marks.parked) - Number(b.marks.parked) || b.z - a.z)
      .slice(0, 50)
      .map(({ id, kind, label, marks }) => ({
        title: label,
        aside: marks.parked ? "Parked" : "",
        icon: ICONS[kind],
        act: () => flyTo({ id, turn: "", words: "" }),
      }));
    return { choices, note: "" };
  }

  /** @param {string} text */
  async function offer(text) {
    if (!text.trim()) return conversations();
    /** @type {Found} */
    const { count, hits } = (await shell.run("search", { text: text.slice(0, 1000) })).value;
    const choices = hits.map((hit) => ({
      title: hit.title,
      detail: hit.snippet === hit.title ? "" : hit.snippet,
      marked: hit.words,
      aside: hit.parked ? "Parked" : "",
      icon: ICONS[hit.kind] || "file",
      act: () => flyTo(hit),
    }));
    const more = count > hits.length ? `The best ${hits.length} of ${count.toLocaleString()}` : "";
    return { choices, note: count ? more : "Nothing on the canvas has those words." };
  }

  /** @param {Pick<Hit, "id" | "turn" | "words">} hit */
  async function flyTo({ id, turn, words }) {
    byId("stage").focus();
    shell.run("entity.select", { ids: [id] });
    await shell.run("camera.fit", { ids: [id] });
    layer.whenFilled(id, async (card) => {
      if (turn) await shell.ask({ type: "earlier", id, turn });
      const row = card instanceof ConversationCard && card.rows.get(turn);
      requestAnimationFrame(() => scrollTo(card, row ? row.element : card.element, words));
    });
  }

  own.set("search.open", () => picker.open("Search the canvas", offer));
}

/**
 * @param {Card} card
 * @param {HTMLElement} part
 * @param {string} words As they are written there.
 */
function scrollTo(card, part, words) {
  const scroller = card.element.querySelector(".scrolls");
  const walker = document.createTreeWalker(scroller && part.contains(scroller) ? scroller : part, NodeFilter.SHOW_TEXT);
  while (scroller && words && walker.nextNode()) {
    const at = (walker.currentNode.textContent || "").indexOf(words);
    if (at < 0) continue;
    const range = document.createRange();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + words.length);
    const [found, frame] = [range.getBoundingClientRect(), scroller.getBoundingClientRect()];
    if (card instanceof ConversationCard) card.fromEnd = null;
    scroller.scrollTop += ((found.top - frame.top) / frame.height - 0.4) * scroller.clientHeight;
    const mark = document.createElement("mark");
    mark.className = "found";
    range.surroundContents(mark);
    mark.addEventListener("animationend", () => mark.replaceWith(words));
    return;
  }
}
