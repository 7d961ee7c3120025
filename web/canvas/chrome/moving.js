/** @import {Desk} from "../desk.js" */

/**
 * Asks which conversation a turn should move to.
 * @param {Desk} desk
 */
export function addTurnMoving({ board, camera, own, picker, shell }) {
  own.set("turn.moving", (given) => {
    /** @type {{id: string, turn: string}} */
    const { id, turn } = JSON.parse(given);
    const others = [...board.shapes.values()].filter(
      (s) => s.kind === "conversation" && s.id !== id && !s.marks.parked,
    );
    const away = (/** @type {{x: number, y: number}} */ { x, y }) => Math.hypot(x - camera.x, y - camera.y);
    others.sort((a, b) => away(a) - away(b));
    picker.open("Move this turn to", (typed) => {
      const matching = others.filter(({ label }) => label.toLowerCase().includes(typed.toLowerCase())).slice(0, 50);
      const choices = [...matching, { id: "new", label: "A new conversation" }].map(({ id: to, label }) => ({
        title: label,
        icon: to === "new" ? "plus" : "message-circle",
        act: () => shell.run("turn.move", { id, turn, to }),
      }));
      return { choices, note: "" };
    });
  });
}
