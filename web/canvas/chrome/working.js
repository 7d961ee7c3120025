import { byId, icon, label, make, write } from "../dom.js";

const count = make("span", "");
byId("working").append(icon("sparkles"), count);

/** @param {string[]} thoughts Those that are being answered, or wait to be. */
export function showWorking(thoughts) {
  byId("working").hidden = !thoughts.length;
  write(count, String(thoughts.length));
  label(byId("working"), `Working on:\n${thoughts.join("\n")}`);
}
