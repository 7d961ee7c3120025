// Runs before the other modules have loaded, so that the shell describes the scene meanwhile.

export const secret = location.hash.replace(/\W/g, "") || "none";
export const socket = new WebSocket(`ws://${location.host}/socket`, secret);
/** @type {MessageEvent[]} */
export const early = [];
socket.onmessage = (event) => early.push(event);
// The next run's address may differ only in its secret, and for that a browser does not load the page again.
addEventListener("hashchange", () => location.reload());
