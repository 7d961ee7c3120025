/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk */
export function addSnapshotDialogs({ own, picker, shell }) {
  own.set("snapshot.save", () =>
    picker.open("A name for the snapshot", (name) => {
      const title = name.trim() ? `Save as “${name.trim()}”` : "Save under the date and time";
      return { choices: [{ title, icon: "camera", act: () => shell.run("snapshot.save", { name }) }], note: "" };
    }),
  );
  own.set("snapshot.restore", () => choose("restore", "What is here now gets a snapshot first."));
  own.set("snapshot.delete", () => choose("delete", "This cannot be undone."));

  /**
   * @param {string} verb
   * @param {string} note
   */
  function choose(verb, note) {
    picker.open(`The snapshot to ${verb}`, async (typed) => {
      /** @type {{name: string, time: number, entities: number}[]} */
      const all = (await shell.run("snapshot.list")).value || [];
      const choices = all
        .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
        .map(({ name, time, entities }) => ({
          title: name,
          detail: new Date(time * 1000).toLocaleString(),
          aside: `${entities.toLocaleString()} ${entities === 1 ? "card" : "cards"}`,
          icon: "history",
          act: () => shell.run(`snapshot.${verb}`, { name }),
        }));
      return {
        choices,
        note: choices.length ? note : "There is no such snapshot.",
      };
    });
  }
}
