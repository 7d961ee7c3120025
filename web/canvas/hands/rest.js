// A blinking caret draws two frames a second for ever. Like GTK's, ours stops when nobody is there.

const AFTER = 8000;

export function restWhenIdle() {
  let timer = 0;
  /** @type {HTMLTextAreaElement | null} */
  let resting = null;

  function rest() {
    const box = document.activeElement;
    // This is the one way to stop the blink. The box is woken before any input can reach it.
    if (box instanceof HTMLTextAreaElement && !box.readOnly) (resting = box).readOnly = true;
  }

  function wake() {
    if (resting) resting.readOnly = false;
    resting = null;
    clearTimeout(timer);
    timer = setTimeout(rest, AFTER);
  }

  for (const type of ["keydown", "mousemove", "mousedown", "focus", "dragenter"]) addEventListener(type, wake, true);
  wake();
}
