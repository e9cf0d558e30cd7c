// Dropdowns without any ARIA role, known by how they are drawn: the closed box, and the rows of its list.

import { hasOutline, isFramed } from './composite.js';
import { boxOf, closestWhere, elementsBelow, isVisible, pageElements, parentOf, styleOf } from './dom.js';
import { iconsOf, titleOf } from './optiontree.js';
import { PAGE_LEVEL } from './refs.js';
import { collectListeners, isListening, isPressable, roleOf, shownRole } from './roles.js';
import { isField } from './states.js';
import { collapseSpace, hasWords } from './text.js';

/** @type {(box: Element) => boolean} Whether a label stands before it, with nothing else to label. */
function hasLabelBefore(box) {
  const row = closestWhere(box, (part) => part.matches(PAGE_LEVEL) || hasWords(part.previousElementSibling?.textContent ?? ''));
  const label = row?.matches(PAGE_LEVEL) ? null : row?.previousElementSibling;
  return label instanceof HTMLLabelElement && !label.control;
}

/**
 * A button or a link may have an arrow too, so all the signs of a field are asked for.
 * @param {Element} element
 * @returns {boolean} Whether it is a labelled, framed box that takes the focus, with an icon set apart at its end.
 */
export function looksLikeDropdown(element) {
  if (roleOf(element) || shownRole(element) !== 'clickable' || closestWhere(element, isPressable)) return false;
  const [box, parts, iconRoom] = [boxOf(element), elementsBelow(element), 40];
  if (![element, ...parts].some((part) => part.matches('[tabindex="0"]')) || parts.some((part) => isField(part) && isVisible(part))) {
    return false;
  }
  const rightwards = styleOf(element).direction === 'ltr';
  const endsInIcon = parts.some((part) => {
    const icon = part.getBoundingClientRect();
    return icon.width >= 6 && !hasWords(part.textContent ?? '') && isVisible(part)
      && (rightwards ? box.right - icon.left : icon.right - box.left) <= iconRoom;
  });
  const frame = closestWhere(element, (holder) => isFramed(holder) || boxOf(holder).height > box.height + 4);
  return endsInIcon && styleOf(element).textAlign !== 'center' && frame !== null && boxOf(frame).height <= box.height + 4
    && hasLabelBefore(element);
}

/** @type {(element: Element | null) => boolean} */
const showsRowCursor = (element) => element !== null && ['pointer', 'not-allowed'].includes(styleOf(element).cursor);

/** @returns {Element[]} All that is visible and could be the row of a list. */
export const rowLikeElements = () => pageElements().filter((element) => showsRowCursor(element) && !showsRowCursor(parentOf(element))
  && !roleOf(element) && hasWords(element.textContent ?? '') && isVisible(element) && !closestWhere(element, isPressable));

/**
 * @typedef {object} PlainRow
 * @property {string} nesting "tree", "columns", or "" for a flat list.
 * @property {boolean} closed
 * @property {number} column Where the row's column starts.
 * @property {Element} [opener]
 */

/** @type {WeakMap<Element, PlainRow>} What is known of the rows that readPlainRows has seen. */
export const plainRows = new WeakMap();

/** @type {(row: Element) => number} */
export const titleIndentOf = (row) => (styleOf(row).direction === 'ltr' ? boxOf(titleOf(row)).left : -boxOf(titleOf(row)).right);

/** @type {(row: Element) => Element[]} Where only the title shows the pointer, its icon is the element before it. */
function leadingIconsOf(row) {
  const before = row.previousElementSibling;
  const isIcon = before && isVisible(before) && !hasWords(before.textContent ?? '') && boxOf(before).width <= 48
    && boxOf(before).bottom > boxOf(row).top;
  return [...isIcon ? [before] : [], ...iconsOf(row, 'before')];
}

/** @type {(row: Element) => Element | undefined} An icon before the title that takes clicks itself, and is no checkbox or named command. */
const expanderOf = (row) => leadingIconsOf(row).find((icon) => isListening(icon) && [icon, ...elementsBelow(icon)]
  .every((part) => !hasOutline(part) && !isField(part)
    && /^$|expand|collapse|arrow|caret|chevron/i.test(part.getAttribute('aria-label') ?? part.getAttribute('title') ?? '')));

/**
 * Records how the rows of an open list nest. An icon after a title may be a tick or an ornament, so it
 * counts as a branch's arrow only where paths are in use, and not on the row that is chosen.
 * @param {Element[]} rows
 * @param {string[]} shown What the dropdown shows as its choice.
 * @param {string[]} wanted
 * @returns {Element[]} The rows.
 */
export function readPlainRows(rows, shown, wanted) {
  if (!rows.length) return rows;
  collectListeners();
  const openers = rows.map(expanderOf);
  const chosen = shown.map((text) => text.split(' / ').at(-1));
  const hasPaths = [...shown, ...wanted].some((text) => text.includes(' / '));
  const arrows = rows.map((row) => hasPaths && iconsOf(row, 'after').length > 0 && !chosen.includes(collapseSpace(row.textContent)));
  const nesting = openers.some(Boolean) ? 'tree' : arrows.some(Boolean) ? 'columns' : '';
  rows.forEach((row, index) => {
    const [opener, next] = [openers[index], rows[index + 1]];
    const closed = nesting === 'tree' ? opener !== undefined && !(next && titleIndentOf(next) > titleIndentOf(row) + 6) : arrows[index];
    plainRows.set(row, { nesting, closed, opener, column: Math.round(boxOf(row).left) });
  });
  return rows;
}
