/** @import {Box} from "../boxes.js" */

/**
 * What stands in the window, and must not be covered by what follows the canvas.
 * @returns {Box[]}
 */
export function furniture() {
  const parts = document.querySelectorAll("#toolbar, .notice, #minimap, #developer, .fixture");
  return [...parts].map((part) => part.getBoundingClientRect());
}
