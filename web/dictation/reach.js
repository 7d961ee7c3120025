// Connects a peer to the service, from any browser on its machine or behind `ssh -L`.

const FIREFOX = navigator.userAgent.includes("Firefox/");
const UDP_WITHIN = 1500;
const CONNECTS_WITHIN = 15000;
const UNREACHABLE = FIREFOX
  ? "Firefox cannot dictate over ssh or with no network, but Chrome can"
  : "the browser could not connect, perhaps because an extension or a policy blocks WebRTC";

// On a machine with no network, Chromium waits for one for ever, except for a peer that has a pool and is not the
// page's first.
if (!navigator.onLine) new RTCPeerConnection().close();

export function newPeer() {
  return new RTCPeerConnection({ iceServers: [], bundlePolicy: "max-bundle", iceCandidatePoolSize: 1 });
}

/**
 * Resolves once the two have found each other, and otherwise throws the likely cause.
 * @param {RTCPeerConnection} peer With its tracks and channels.
 */
export async function reach(peer) {
  const offer = await peer.createOffer();
  await peer.setLocalDescription(offer);
  const response = await fetch("offer", { method: "POST", body: offer.sdp }).catch(() => {
    throw new Error("its service has stopped; if Yuu was closed, start it again");
  });
  const sdp = await response.text();
  if (!response.ok) throw new Error(sdp);
  await peer.setRemoteDescription({ type: "answer", sdp });
  if (await connects(peer, UDP_WITHIN)) return;
  // This page's own port also takes packets (yuu_shell/dictation/tunnel.py).
  const candidate = `candidate:tunnel 1 tcp 1000 127.0.0.1 ${location.port} typ host tcptype passive`;
  await peer.addIceCandidate(new RTCIceCandidate({ candidate, sdpMLineIndex: 0 }));
  if (!(await connects(peer, CONNECTS_WITHIN))) throw new Error(UNREACHABLE);
}

/**
 * @param {RTCPeerConnection} peer
 * @param {number} patience
 * @returns {Promise<boolean>}
 */
function connects(peer, patience) {
  return new Promise((resolve) => {
    const look = () => ["connected", "completed"].includes(peer.iceConnectionState) && resolve(true);
    peer.addEventListener("iceconnectionstatechange", look);
    setTimeout(() => resolve(false), patience);
    look();
  });
}
