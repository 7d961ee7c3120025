import { convertToExcalidrawElements, Excalidraw } from "@excalidraw/excalidraw";
import "@excalidraw/excalidraw/index.css";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

window.EXCALIDRAW_ASSET_PATH = "/";

// Plain boxes in a system font, which it draws faster than its hand-drawn default.
window.load = (cards) =>
  new Promise((loaded) => {
    const boxes = cards.map(({ x, y, width, height, text }) => {
      return { type: "rectangle", x, y, width, height, roughness: 0, label: { text, fontSize: 14, fontFamily: 2 } };
    });
    const excalidrawAPI = (api) => {
      window.look = (x, y, zoom, zooming) => {
        const [scrollX, scrollY] = [innerWidth / 2 / zoom - x, innerHeight / 2 / zoom - y];
        api.updateScene({ appState: { scrollX, scrollY, zoom: { value: zoom }, shouldCacheIgnoreZoom: zooming } });
      };
      loaded();
    };
    const initialData = { elements: convertToExcalidrawElements(boxes) };
    createRoot(document.body.firstChild).render(createElement(Excalidraw, { initialData, excalidrawAPI }));
  });
