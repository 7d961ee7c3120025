import { button, icon, make } from "../dom.js";
import { ProviderForm, isNearby } from "./provider-form.js";

/** @import {Desk} from "../desk.js" */
/** @import {Options} from "../messages.js" */

/** @param {Desk} desk */
export function addSettings({ own, shell }) {
  const places = make("div", "places");
  const pane = make("div", "pane");
  const close = () => {
    pane.textContent = ""; // A pasted key does not stay in the page.
    if (dialog.open) dialog.close();
    if (cameFrom instanceof HTMLElement) cameFrom.focus();
  };
  const header = make("header", "", make("h2", "", "Who answers"), button("Close", close, icon("x")));
  const dialog = make("dialog", "panel settings", header, make("div", "split", places, pane));
  dialog.setAttribute("aria-label", "Settings");
  places.setAttribute("role", "radiogroup");
  places.setAttribute("aria-label", "Where the model runs");
  dialog.addEventListener("cancel", close);
  dialog.addEventListener("mousedown", (event) => event.target === dialog && close());
  document.body.append(dialog);
  /** @type {Element | null} */
  let cameFrom = null;
  /** @type {ProviderForm | null} */
  let form = null;

  /** @param {HTMLInputElement} radio Of a server on this machine, which needs nothing typed. */
  function use(radio) {
    radio.click();
    if (form) form.use();
  }

  own.set("settings.visit", (address) => form && form.showAddress(address));
  own.set("settings.open", async () => {
    /** @type {Options | null} */
    const options = (await shell.run("model.options")).value;
    if (!options || dialog.open) return;
    places.textContent = "";
    const radios = options.providers.map((provider, i) => {
      const radio = Object.assign(make("input", ""), { type: "radio", name: "place" });
      radio.addEventListener("change", () => {
        form = new ProviderForm(shell, provider, options, i === options.chosen, close);
        pane.textContent = "";
        pane.append(form.element);
      });
      const row = make("div", "row", icon(provider.icon), make("span", "name", provider.title));
      if (i === options.chosen) row.append(make("span", "aside", "In use"));
      else if (isNearby(provider)) row.append(button(`Use ${provider.title}`, () => use(radio), "Use"));
      places.append(make("label", "option", radio, row));
      return radio;
    });
    cameFrom = document.activeElement;
    dialog.showModal();
    radios[options.chosen].click();
    radios[options.chosen].focus();
  });
}
