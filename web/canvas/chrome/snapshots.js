/** @import {Desk} from "../desk.js" */

/** @param {Desk} desk */
export function addSnapshotDialogs({ own, picker, shell }) {
  own.set("snapshot.save", () =>
    picker.open("A name for the snapshot", (name) => {
      const title = name.trim() ? `Save as “${name.trim()}”` : "Save under the date and time";
      return { choices: [{ title, icon: "camera", act: () => shell.run("snapshot.save", { name }) }], note: "" };
    }),
  );
  own.set("snapshot.restore", () =>
    picker.open("The snapshot to restore", async (typed) => {
      /** @type {{name: string, time: number, entities: number}[]} */
      const all = (await shell.run("snapshot.list")).value || [];
      const choices = all
        .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
        .map(({ name, time, entities }) => ({
          title: name,
          detail: new Date(time * 1000).toLocaleString(),
          aside: `${entities.toLocaleString()} ${entities === 1 ? "card" : "cards"}`,
          icon: "history",
          act: () => shell.run("snapshot.restore", { name }),
        }));
      return {
        choices,
        note: choices.length ? "What is here now gets a snapshot first." : "There is no such snapshot.",
      };
    }),
  );
}
