// The plan's commands that begin in the page: going to the card, and asking for its folder, file and coding agent.

import { askForPath } from "../../chrome/paths.js";

/** @import {Desk} from "../../desk.js" */
/** @import {Choice} from "../../chrome/picker.js" */

/** @param {Desk} desk */
export function addPlanCommands(desk) {
  const { board, layer, own, picker, shell } = desk;
  let folder = "~/";

  own.set("plan.create", async () => {
    const { value } = await shell.run("plan.create");
    if (value) layer.whenFilled(value, (card) => card.edit());
  });

  own.set("plan.attaching", (id) => {
    askForPath(desk, "The folder to attach", folder, ({ typed, paths, folders }) => {
      const path = typed.replace(/\/?$/, "/");
      const act = () => shell.run("plan.attach", { id, folder: (folder = path) });
      const named = !/^~?\/$/.test(path) && (typed.endsWith("/") || paths.includes(path));
      const choices = [...(named ? [{ title: `Attach ${typed}`, icon: "paperclip", act }] : []), ...folders];
      return { choices, note: "The agent can list, read and search this folder, and nothing outside it." };
    });
  });

  own.set("plan.picking", async (id = "") => {
    /** @type {{name: string, command: string, installed: boolean}[]} */
    const known = (await shell.run("plan.coders")).value || [];
    const pick = (/** @type {string} */ command) => () => shell.send({ type: "picked", id, command });
    picker.open("A coding agent, or any command that speaks ACP", (typed) => {
      const named = known
        .filter(({ name, command }) => `${name} ${command}`.toLowerCase().includes(typed.trim().toLowerCase()))
        .sort((a, b) => Number(b.installed) - Number(a.installed))
        .map(({ name, command, installed }) => {
          const aside = installed ? "" : "Not installed";
          return { title: name, detail: command, aside, icon: "bot", act: pick(command) };
        });
      const other = typed.trim() ? [{ title: `Run ${typed}`, icon: "terminal", act: pick(typed) }] : [];
      return {
        choices: [...named, ...other],
        note: "It runs with your rights, and sends what it reads to its own model.",
      };
    });
  });

  own.set("plan.binding", (id) => {
    const { label } = board.shapes.get(id) || { label: "" };
    const name = `${
      label
        .toLowerCase()
        .replace(/[\s/\\…?!.,:;"']+/g, "-")
        .replace(/^-|-$/g, "") || "plan"
    }.md`;
    /** @type {(path: string, verb: string) => Choice} */
    const choice = (path, verb) => ({
      title: `${verb} ${path}`,
      icon: "file-symlink",
      act: () => shell.run("plan.bind", { id, path }),
    });
    askForPath(desk, "The Markdown file to bind", folder, ({ typed, paths, folders }) => {
      const path = typed.endsWith("/") ? typed + name : typed;
      const fresh = /\.(md|markdown)$/i.test(path) && !paths.includes(path) ? [choice(path, "Create")] : [];
      const there = paths.filter((one) => /\.(md|markdown)$/i.test(one)).map((one) => choice(one, "Join with"));
      return { choices: [...fresh, ...there, ...folders], note: "A change to the plan or the file goes to the other." };
    });
  });
}
