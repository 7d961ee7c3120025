import { getAssetUrls } from "@tldraw/assets/selfHosted";
import { createElement } from "react";
import { createRoot } from "react-dom/client";
import { Tldraw, toRichText } from "tldraw";
import "tldraw/tldraw.css";

window.load = (cards) =>
  new Promise((loaded) => {
    const onMount = (editor) => {
      editor.setCamera({ x: 1e6, y: 1e6, z: 1 });
      editor.createShapes(
        cards.map(({ x, y, width, height, text }) => {
          const props = { w: width, h: height, dash: "solid", font: "sans", size: "s", richText: toRichText(text) };
          return { type: "geo", x, y, props };
        }),
      );
      window.look = (x, y, z) => editor.setCamera({ x: innerWidth / 2 / z - x, y: innerHeight / 2 / z - y, z });
      loaded();
    };
    const options = { maxShapesPerPage: Infinity };
    createRoot(document.body.firstChild).render(createElement(Tldraw, { onMount, options, assetUrls: getAssetUrls({ baseUrl: "/tldraw/" }) }));
  });
