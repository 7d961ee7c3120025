// Takes the microphone, and notices when it goes, comes or is muted.

/** @import {Devices} from "./messages.js" */

// Not every system says when a device comes or goes.
const LOOKS_EVERY = 1000;
const ALIASES = ["default", "communications"];
const NONE = "No microphone was found. Connect one, or type instead.";
const UNPLUGGED = "The microphone was disconnected. Connect one, and dictation carries on.";
const MUTED = "The microphone is muted. Unmute it, and dictation carries on.";

export class Device {
  /** @param {(devices: Devices) => void} changed */
  constructor(changed) {
    this.changed = changed;
    /** @type {MediaStreamTrack | null} */
    this.track = null;
    this.wish = { held: false, watched: false, name: "", echoes: false };
    /** What the track was taken as. */
    this.taken = "";
    this.problem = this.told = "";
    this.refused = this.ever = false;
    this.timer = 0;
    this.settling = Promise.resolve();
    navigator.mediaDevices.addEventListener("devicechange", () => this.want({}));
  }

  /** @param {Partial<Device["wish"]>} wish */
  want(wish) {
    // Whoever turns dictation on again may have given leave since.
    if (wish.watched && !this.wish.watched) this.refused = false;
    Object.assign(this.wish, wish);
    this.settling = this.settling.then(() => this.settle());
  }

  async settle() {
    const { held, name, echoes } = this.wish;
    let devices = await microphones();
    const chosen = devices.find((device) => name && device.label === name);
    const wanted = `${chosen ? chosen.deviceId : ""} ${echoes}`;
    const lost = Boolean(this.track && this.track.readyState === "ended");
    if (this.track && (lost || !held || wanted !== this.taken)) {
      this.track.stop();
      this.track = null;
    }
    if (lost) this.problem = UNPLUGGED;
    if (held && !this.track && !this.refused) {
      await this.take(chosen, wanted);
      // A browser names them only once one has been allowed.
      devices = await microphones();
    }
    const names = devices.map((device) => device.label).filter(Boolean);
    const problem = this.track ? (this.track.muted ? MUTED : "") : this.problem;
    const told = JSON.stringify([names, problem, this.track && this.track.id]);
    if (told !== this.told) this.changed({ type: "devices", names, held: Boolean(this.track), problem });
    this.told = told;
    clearTimeout(this.timer);
    if (this.wish.watched) this.timer = setTimeout(() => this.want({}), LOOKS_EVERY);
  }

  /**
   * @param {MediaDeviceInfo | undefined} chosen While that is not there, the system's stands in.
   * @param {string} wanted
   */
  async take(chosen, wanted) {
    // The recogniser does best on sound as it is, and Chromium's gain control would move the system's volume.
    const audio = { echoCancellation: this.wish.echoes, noiseSuppression: false, autoGainControl: false };
    try {
      const constraints = chosen ? { ...audio, deviceId: { exact: chosen.deviceId } } : audio;
      const [track] = (await navigator.mediaDevices.getUserMedia({ audio: constraints })).getAudioTracks();
      track.onended = track.onmute = track.onunmute = () => this.want({});
      [this.track, this.taken, this.problem, this.ever] = [track, wanted, "", true];
    } catch (caught) {
      const error = /** @type {Error} */ (caught);
      this.refused = error.name === "NotAllowedError";
      this.problem = error.name === "NotFoundError" ? this.problem || NONE : explain(error);
    }
  }
}

async function microphones() {
  const devices = await navigator.mediaDevices.enumerateDevices();
  return devices.filter((device) => device.kind === "audioinput" && !ALIASES.includes(device.deviceId));
}

/** @param {Error} error */
function explain(error) {
  if (error.name === "NotReadableError") return "The microphone is busy. Close the program that holds it.";
  if (error.name === "NotAllowedError") return "The browser refused the microphone. Allow it beside the address bar.";
  return `The microphone could not be opened (${error.message || error.name}). Choose another, or type instead.`;
}
