import { make } from "../../dom.js";

const NAMES = { user: "You", agent: "Agent", other: "Someone else" };

/**
 * Who, and when.
 * @param {{author: keyof typeof NAMES, time: number}} deed
 */
export function byline({ author, time }) {
  const date = new Date(time * 1000);
  const today = date.toDateString() === new Date().toDateString();
  const day = today ? "" : `${date.toLocaleDateString([], { day: "numeric", month: "short" })}, `;
  const when = make("time", "", day + date.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" }));
  when.title = date.toLocaleString();
  return [make("b", `by-${author}`, NAMES[author]), when];
}
