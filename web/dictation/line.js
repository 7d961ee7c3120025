// The microphone, and the connection that carries its sound to the service and the words back.

/** @import {Control, Heard} from "./messages.js" */

// The recogniser does best on sound as it is, and Chromium's gain control would move the system's volume.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
// A disabled track still sends silence, which costs 6% of a core. By this time, the last commit has been answered.
const SENDS_ON_FOR = 2000;
const UNPLUGGED = "The microphone was disconnected. Connect one, and dictation carries on.";

export class Line {
  /** @param {(heard: Heard) => void} say */
  constructor(say) {
    this.say = say;
    this.on = false;
    this.opening = false;
    this.quieting = 0;
    /** @type {{track: MediaStreamTrack, peer: RTCPeerConnection, channel: RTCDataChannel} | null} */
    this.parts = null;
    navigator.mediaDevices.addEventListener("devicechange", () => this.open());
  }

  /** @param {Control} control */
  obey(control) {
    if (control.type === "listen") this.on = control.on;
    if (this.parts && this.parts.channel.readyState === "open") {
      this.switchTrack();
      this.parts.channel.send(JSON.stringify(control));
    } else if (this.on) {
      this.open();
    }
  }

  switchTrack() {
    if (!this.parts) return;
    const { track, peer } = this.parts;
    const [sender] = peer.getSenders();
    track.enabled = this.on;
    clearTimeout(this.quieting);
    if (this.on) sender.replaceTrack(track);
    else this.quieting = setTimeout(() => sender.replaceTrack(null), SENDS_ON_FOR);
  }

  async open() {
    if (this.parts || this.opening) return;
    this.opening = true;
    this.say({ type: "status", state: "starting" });
    try {
      await this.connect(await navigator.mediaDevices.getUserMedia({ audio: RAW }));
    } catch (error) {
      this.fail(explain(/** @type {Error} */ (error)));
    } finally {
      this.opening = false;
    }
  }

  /** @param {MediaStream} stream */
  async connect(stream) {
    const [track] = stream.getAudioTracks();
    track.enabled = false;
    const peer = new RTCPeerConnection({ iceServers: [], bundlePolicy: "max-bundle" });
    const channel = peer.createDataChannel("transcript");
    this.parts = { track, peer, channel };
    const lost = (/** @type {string} */ why) => () => this.parts && this.parts.peer === peer && this.fail(why);
    track.onended = lost(UNPLUGGED);
    channel.onclose = lost("The dictation service went away. Turn dictation off and on to try again.");
    channel.onopen = () => this.switchTrack();
    channel.onmessage = (event) => this.say(JSON.parse(event.data));
    peer.addTrack(track, stream);
    const offer = await peer.createOffer();
    await peer.setLocalDescription(offer);
    const response = await fetch("offer", { method: "POST", body: offer.sdp });
    const sdp = await response.text();
    if (!response.ok) throw new Error(sdp);
    await peer.setRemoteDescription({ type: "answer", sdp });
  }

  /** @param {string} text */
  fail(text) {
    const parts = this.parts;
    this.parts = null;
    clearTimeout(this.quieting);
    if (parts) {
      parts.track.stop();
      parts.peer.close();
    }
    this.say({ type: "status", state: "failed", text });
  }
}

/** @param {Error} error */
function explain(error) {
  if (error.name === "NotFoundError") return "No microphone was found. Connect one, or type instead.";
  if (error.name === "NotReadableError") return "The microphone is busy. Close the program that holds it.";
  return `Dictation could not start (${error.message || error.name}). Turn it off and on to try again.`;
}
