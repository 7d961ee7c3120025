// The connection that carries the microphone's sound to the service, and the words back.

import { chime } from "./chime.js";
import { Device } from "./device.js";
import { newPeer, reach } from "./reach.js";

/** @import {Control, Devices, Heard, Request} from "./messages.js" */

// The service says when it has the last syllable. This is for one that does not answer.
const SENDS_ON_FOR = 1500;

export class Line {
  /** @param {(heard: Heard) => void} say */
  constructor(say) {
    this.say = say;
    this.on = this.focused = this.chimes = false;
    this.releasedAfter = 30000;
    /** A browser asks the user, so there the device is not taken until dictation is first turned on. */
    this.eager = false;
    this.quieting = this.releasing = 0;
    this.language = "";
    this.call = false;
    this.speaker = Object.assign(new Audio(), { autoplay: true });
    /** @type {MediaStream | null} */
    this.voice = null;
    /** @type {{peer: RTCPeerConnection, channel: RTCDataChannel, sender: RTCRtpSender} | null} */
    this.parts = null;
    this.device = new Device((devices) => this.follow(devices));
  }

  /** Asks to be told how things stand. */
  open(eager = true) {
    this.eager = eager;
    this.say({ type: "status", state: "idle" });
  }

  /** @param {Control} control */
  obey(control) {
    switch (control.type) {
      case "focus":
        this.focused = control.on;
        break;
      case "choose":
        this.device.want({ name: control.device });
        break;
      case "listen":
        this.chimes = control.on && !this.device.track;
        this.on = control.on;
        this.route(Boolean(control.call));
        if (this.on) this.connect();
        this.listen();
        break;
      case "language":
        this.language = control.code;
      // falls through
      default:
        return this.request(control);
    }
    this.hold();
  }

  /** @param {boolean} call Only then does the page play anything, and so only then is there an echo to cancel. */
  route(call) {
    if (call === this.call) return;
    this.call = call;
    this.device.want({ echoes: call });
    this.play();
  }

  play() {
    Object.assign(this.speaker, { srcObject: this.call ? this.voice : null, muted: false });
  }

  /** The device is held ready only while it is likely to be wanted. */
  hold() {
    const inUse = this.on || (this.focused && (this.eager || this.device.ever));
    clearTimeout(this.releasing);
    if (!inUse) this.releasing = setTimeout(() => this.device.want({ held: false }), this.releasedAfter);
    this.device.want({ held: inUse || this.device.wish.held, watched: this.on });
  }

  listen() {
    const on = this.on && Boolean(this.device.track);
    clearTimeout(this.quieting);
    if (on) this.send(true);
    else this.quieting = setTimeout(() => this.send(false), SENDS_ON_FOR);
    this.request({ type: "listen", on, call: this.call });
  }

  /** @param {boolean} sending Even a disabled track would send silence, which costs 6% of a core. */
  send(sending) {
    const track = sending ? this.device.track : null;
    if (this.parts) this.parts.sender.replaceTrack(track);
  }

  /** @param {Request} request */
  request(request) {
    if (this.parts && this.parts.channel.readyState === "open") this.parts.channel.send(JSON.stringify(request));
  }

  /** @param {Devices} devices */
  follow(devices) {
    this.say(devices);
    this.connect();
    if (this.on) this.listen();
  }

  /** @param {Heard} heard */
  hear(heard) {
    if (heard.type === "status" && heard.state === "off" && !this.on) this.send(false);
    if (heard.type === "status" && heard.state === "listening" && this.chimes) {
      this.chimes = false;
      chime();
    }
    // What is already on its way would be played for another tenth of a second.
    if (heard.type === "floor") this.speaker.muted = heard.user;
    this.say(heard);
  }

  /** Once. From then on, devices come and go with no new negotiation. */
  async connect() {
    const { track } = this.device;
    if (this.parts || !track) return;
    this.say({ type: "status", state: "starting" });
    const peer = newPeer();
    const channel = peer.createDataChannel("transcript");
    const silent = Object.assign(track.clone(), { enabled: false });
    this.parts = { peer, channel, sender: peer.addTrack(silent, new MediaStream([silent])) };
    let opened = false;
    const fail = (/** @type {string} */ text) => {
      if (!this.parts || this.parts.peer !== peer) return;
      this.parts = null;
      silent.stop();
      peer.close();
      this.say({ type: "status", state: "failed", text: `${text} Turn dictation off and on to try again.` });
      // A line that has worked is made again. No connection outlasts a suspend.
      if (opened) this.connect();
    };
    channel.onclose = () => fail("The dictation service went away.");
    const gone = () => channel.readyState === "open" && fail("The dictation service is gone.");
    peer.oniceconnectionstatechange = peer.onconnectionstatechange = () => {
      if ([peer.iceConnectionState, peer.connectionState].includes("failed")) gone();
      // Failing takes many seconds more, in which the user would speak to no one.
      else if (peer.iceConnectionState === "disconnected") fetch("writing").catch(gone);
    };
    peer.ontrack = (event) => {
      this.voice = event.streams[0] || new MediaStream([event.track]);
      this.play();
    };
    channel.onmessage = (event) => this.hear(JSON.parse(event.data));
    channel.onopen = () => {
      opened = true;
      this.send(this.on);
      silent.stop();
      this.request({ type: "language", code: this.language });
      if (this.on || this.call) this.listen();
    };
    try {
      await reach(peer);
    } catch (error) {
      fail(`Dictation could not start (${/** @type {Error} */ (error).message}).`);
    }
  }
}
