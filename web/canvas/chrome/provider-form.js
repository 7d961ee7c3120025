import { button, make, write } from "../dom.js";

/** @import {Shell} from "../shell.js" */
/** @import {Listed, Options, Provider} from "../messages.js" */

/** @param {number} bytes */
const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(1)} GB`;

/** @param {Provider} provider */
export const isNearby = (provider) => Boolean(provider.base_url) && !provider.own_address;

/** One provider's side of Settings. Nothing changes until it is submitted. */
export class ProviderForm {
  /**
   * @param {Shell} shell
   * @param {Provider} provider
   * @param {Options} options
   * @param {boolean} inUse
   * @param {() => void} done
   */
  constructor(shell, provider, options, inUse, done) {
    this.shell = shell;
    this.provider = provider;
    this.done = done;
    const local = provider.backend === "local";
    const copilot = provider.backend === "copilot" && !provider.own_address;
    const nearby = isNearby(provider);
    this.localModels = local ? options.local_models : [];
    /** @type {Listed[]} */
    this.listed = [];
    this.address = field("address", provider.base_url, "https://llm.example.com/v1");
    this.key = Object.assign(field("key", "", ""), { type: "password" });
    this.keyHint = copilot ? "A token with the Copilot Requests permission" : "Paste the key";
    this.model = field(
      "model",
      inUse ? options.settings.model : "",
      local ? "The best that fits, or a .gguf file" : "Test the connection to list them",
    );
    this.models = make("div", "models");
    this.status = make("p", "status");
    this.status.setAttribute("role", "status");
    this.forget = action(copilot ? "Sign out" : "Forget", () => this.forgetKey());
    this.signIn = action("Sign in with GitHub", () => this.list("copilot.sign_in", {}, "Starting the sign-in…"));
    this.submit = make("button", "primary", "Use this model");
    const test = action("Test connection", () => this.check());

    this.element = make("form", "", make("h3", "", provider.title), make("p", "about", provider.about));
    if (provider.own_address) this.element.append(labelled("Address", this.address));
    if (copilot) this.element.append(this.signIn);
    if (!local && !nearby) this.element.append(labelled(copilot ? "Or token" : "Key", this.key, this.forget));
    const footer = make("footer", "", ...(local ? [] : [test]), this.submit);
    this.element.append(labelled("Model", this.model), this.models, this.status, footer);
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.use();
    });
    this.model.addEventListener("input", () => this.showChoice());
    this.address.addEventListener("change", () => this.showKey());

    if (local) this.showLocalModels();
    else this.showKey();
    /** @type {Promise<boolean> | null} */
    this.checking = nearby ? this.check() : null;
  }

  server() {
    return { backend: this.provider.backend, base_url: this.address.value };
  }

  /**
   * @param {string} text
   * @param {"" | "good" | "bad"} mood
   */
  say(text, mood = "") {
    write(this.status, text);
    this.status.className = `status selectable ${mood}`;
  }

  /** @param {string} address */
  showAddress(address) {
    this.say("Finish signing in in your browser. ");
    this.status.append(
      Object.assign(make("a", "", "Open that page"), { href: address, target: "_blank", rel: "noopener" }),
    );
  }

  async showKey() {
    const unknown = this.provider.own_address && !this.address.value;
    this.forget.hidden = true;
    const source = unknown ? "" : (await this.shell.attempt("key.source", this.server())).value;
    const hint = this.provider.own_address ? "If the server needs one" : this.keyHint;
    this.key.placeholder = source ? `Kept in ${source}` : hint;
    this.forget.hidden = !source || source.startsWith("the variable");
  }

  async forgetKey() {
    const { error } = await this.shell.attempt("key.forget", this.server());
    this.say(error || "It is removed from this machine.", error ? "bad" : "");
    this.showKey();
  }

  /** With no address, the backend would be the public service, which is not where this key is meant to go. */
  lacksAddress() {
    const lacks = this.provider.own_address && !this.address.value.trim();
    if (lacks) this.say("Give the server's address first.", "bad");
    return lacks;
  }

  async check() {
    return !this.lacksAddress() && this.list("model.check", { ...this.server(), key: this.key.value }, "Connecting…");
  }

  /**
   * @param {string} command One that gives a list of models.
   * @param {Record<string, unknown>} given
   * @param {string} meanwhile
   */
  async list(command, given, meanwhile) {
    this.say(meanwhile);
    const { value, error } = await this.shell.attempt(command, given);
    this.listed = (value || []).filter((/** @type {Listed} */ { name }) => !/embed/i.test(name));
    const count = this.listed.length;
    // Of a service's dozens of models, the first is no better a guess than any other.
    if (count && !this.model.value && this.address.value) this.model.value = this.listed[0].name;
    this.say(error || `Connected. It lists ${count || "no"} model${count === 1 ? "" : "s"}.`, error ? "bad" : "good");
    this.showModels(this.listed.map(({ name, window }) => [name, window ? `${window.toLocaleString()} tokens` : ""]));
    this.showKey();
    return !error;
  }

  showLocalModels() {
    this.showModels(
      this.localModels.map(({ name, size, here, fits }) => [
        name,
        here ? "Downloaded" : `${gigabytes(size)}${fits ? "" : " · slow on this machine"}`,
      ]),
    );
  }

  /** @param {string[][]} rows A name and a remark for each. */
  showModels(rows) {
    this.models.textContent = "";
    for (const [name, remark] of rows) {
      const radio = Object.assign(make("input", ""), { type: "radio", name: "listed", value: name });
      radio.addEventListener("change", () => {
        this.model.value = name;
        this.showChoice();
      });
      const row = make("div", "row", make("span", "name", name), make("span", "aside", remark));
      this.models.append(make("label", "option", radio, row));
    }
    this.showChoice();
  }

  showChoice() {
    const fitting = this.localModels.filter(({ fits }) => fits);
    const usual = fitting.find(({ here }) => here) || fitting[0];
    const name = (this.model.value.trim() || (usual ? usual.name : "")).toLowerCase();
    for (const radio of this.models.querySelectorAll("input")) radio.checked = radio.value.toLowerCase() === name;
    const wanted = this.localModels.find((model) => model.name.toLowerCase() === name && !model.here);
    write(this.submit, wanted ? `Download ${gigabytes(wanted.size)} and use` : "Use this model");
  }

  async use() {
    await this.checking;
    if (this.lacksAddress()) return;
    if (!this.model.value.trim() && !["local", "copilot"].includes(this.provider.backend)) {
      if (!(await this.check())) return;
      if (!this.model.value) return this.say("Choose a model, or type its name.", "bad");
    }
    const model = this.model.value.trim();
    const known = this.listed.find(({ name }) => name === model);
    const window = (known && known.window >= 1024 && known.window) || this.provider.window;
    const { error } = await this.shell.attempt("model.use", { ...this.server(), model, key: this.key.value, window });
    return error ? this.say(error, "bad") : this.done();
  }
}

/**
 * @param {string} name
 * @param {string} value
 * @param {string} placeholder
 */
function field(name, value, placeholder) {
  return Object.assign(make("input", ""), { name, value, placeholder, spellcheck: false, autocomplete: "off" });
}

/**
 * @param {string} text
 * @param {...HTMLElement} parts
 */
function labelled(text, ...parts) {
  return make("label", "field", make("span", "", text), ...parts);
}

/**
 * @param {string} text
 * @param {() => unknown} act
 */
function action(text, act) {
  return Object.assign(button(text, act, text), { type: "button" });
}
