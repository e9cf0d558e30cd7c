// Boxes that hide their overflow and move their content by script when the wheel turns.

import { allElements, childrenOf, isElement, parentOf, styleOf } from './dom.js';
import { extentOf, itemsBelow } from './rows.js';
import { listScrolledBy } from './virtual.js';

/** @type {(box: Element) => boolean} */
export const hidesOverflow = (box) => /hidden|clip/.test(styleOf(box).overflowY) && box.clientHeight > 40 && !box.matches('html, body');

/**
 * The event goes to the box's innermost first element, so that a listener at any depth hears it.
 * @param {Element} box
 * @param {number} deltaX
 * @param {number} deltaY
 * @returns {boolean} Whether the page took the event.
 */
export function turnWheel(box, deltaX, deltaY) {
  const { x, y, width, height } = box.getBoundingClientRect();
  const inner = allElements(box).find((element) => !element.firstElementChild && element.textContent) ?? box;
  return !inner.dispatchEvent(new WheelEvent('wheel', {
    deltaX, deltaY, clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true, composed: true,
  }));
}

/** @type {WeakSet<Element>} */
const takers = new WeakSet();

/**
 * Turns the wheel by a pixel there and back, which leaves the box where it was.
 * @param {Element} box
 * @returns {boolean} Whether the box is a list that only the wheel or a script moves.
 */
export function scrollsByWheel(box) {
  if (!hidesOverflow(box)) return false;
  if (takers.has(box) || listScrolledBy(box)) return true;
  // Only what shows lines of text is tried: a map would zoom, and a part of a list would seem to take what the list takes.
  const [{ items }, parent] = [itemsBelow(box, 5000), parentOf(box)];
  const stacked = items.length > 1 && extentOf(items[items.length - 1]).top >= extentOf(items[0]).bottom - 1;
  const isContent = parent && hidesOverflow(parent) && parent.clientHeight < box.clientHeight - 20;
  if (!stacked || isContent || !box.textContent?.trim()) return false;
  if ([turnWheel(box, 0, 1), turnWheel(box, 0, -1)].includes(true)) takers.add(box);
  return takers.has(box);
}

/** @type {(box: Element) => number} How far the box's content has been moved up by a style, and not by scrolling. */
export function shiftOf(box) {
  const content = childrenOf(box).find(isElement);
  if (!content || content.getBoundingClientRect().height <= box.clientHeight) return 0;
  return Math.max(Math.round(box.getBoundingClientRect().top + box.clientTop - content.getBoundingClientRect().top - box.scrollTop), 0);
}
