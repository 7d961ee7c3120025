import { Line } from "./line.js";
import { showPad } from "./pad.js";
import { TitleWriter } from "./titles.js";

if (new URLSearchParams(location.search).get("canvas") === "1") {
  const writer = new TitleWriter(Math.random().toString(36).slice(2));
  const line = new Line((heard) => {
    for (const title of writer.titles(JSON.stringify(heard))) document.title = title;
  });
  // The shell calls yuu.obey().
  Object.assign(window, { yuu: line });
  line.open();
} else {
  showPad();
}
