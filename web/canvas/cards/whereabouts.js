import { button, icon, label, make, write } from "../dom.js";

/** On the scratchpad: whether Enter takes the thought and the view off this machine. */
export class Whereabouts {
  /** @param {() => unknown} openSettings */
  constructor(openSettings) {
    this.here = icon("laptop");
    this.away = icon("cloud-upload");
    this.host = make("span", "name");
    this.element = button("", openSettings, this.here, this.away, this.host);
    this.element.className = "whereabouts";
  }

  /** @param {string} host Empty if they stay. */
  show(host) {
    this.here.hidden = Boolean(host);
    this.away.hidden = !host;
    write(this.host, host ? `Goes to ${host}` : "Local");
    const fate = host ? `Enter sends your thought and what is in view to ${host}` : "The model runs on this machine";
    label(this.element, `${fate}. Click to choose the model.`);
  }
}
