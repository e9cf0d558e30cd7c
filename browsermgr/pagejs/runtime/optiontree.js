// Options that have options of their own: the rows of a tree, and the columns of a cascader.

import { boxOf, childrenOf, closestWhere, isElement, isVisible, parentOf, styleOf } from './dom.js';
import { isChosen, renderedBelow } from './dropdown.js';
import { plainRows, titleIndentOf } from './plainlist.js';
import { roleOf, visualOf } from './roles.js';
import { checkedState } from './states.js';
import { hasWords, textOf } from './text.js';

/** @type {(element: Element) => boolean} */
const isSubtree = (element) => ['group', 'treeitem', 'menu'].includes(roleOf(element));

/** @type {(row: Element) => boolean} */
const isTreeRow = (row) => roleOf(row) === 'treeitem' || plainRows.get(row)?.nesting === 'tree';

/** @type {(row: Element) => string} Its text, without that of the rows within it. */
export const ownText = (row) => textOf(row, 200, isSubtree);

/** @type {(row: Element) => Element[]} What a row is made of, without the rows within it. */
const partsOf = (row) => childrenOf(row).filter(isElement).filter((part) => !isSubtree(part)).flatMap((part) => [part, ...partsOf(part)]);

/** @type {(option: Element) => Element | undefined} */
export const checkboxOf = (option) => (['option', 'treeitem', 'menuitem'].includes(roleOf(option))
  ? partsOf(option).find((part) => roleOf(part) === 'checkbox' && visualOf(part)) : undefined);

/** @type {(option: Element) => boolean} */
export const isMixed = (option) => checkedState(checkboxOf(option) ?? option) === 'mixed';

/** @type {(tree: Element) => string} The chosen rows that are shown, and the closed branches that hide some. */
export const treeValueOf = (tree) => renderedBelow(tree).filter((row) => roleOf(row) === 'treeitem' && isVisible(row))
  .flatMap((row) => (isChosen(row) ? ownText(row) : isMixed(row) && isClosed(tree, row) ? `part of ${ownText(row)}` : [])).join(', ');

/** @type {(row: Element) => Element} The part that holds the row's first words. */
export const titleOf = (row) => [row, ...partsOf(row)].find((part) => isVisible(part)
  && childrenOf(part).some((child) => child.nodeType === Node.TEXT_NODE && hasWords(child.nodeValue ?? ''))) ?? row;

/**
 * @param {Element} row
 * @param {'before' | 'after'} side
 * @returns {Element[]} The small parts without words on that side of the row's title.
 */
export function iconsOf(row, side) {
  const title = boxOf(titleOf(row));
  const leftwards = (side === 'before') === (styleOf(row).direction === 'ltr');
  return partsOf(row).filter((part) => {
    const box = part.getBoundingClientRect();
    return box.width >= 6 && box.width <= 48 && box.height >= 6 && isVisible(part) && !hasWords(part.textContent ?? '')
      && (leftwards ? box.right <= title.left + 1 : box.left >= title.right - 1);
  });
}

/**
 * A menu of commands may have icons too, so an arrow alone counts only in the menu of a combobox.
 * @param {Element} widget
 * @param {Element} option
 * @returns {boolean} Whether the option has options of its own that a click would show.
 */
export function isClosed(widget, option) {
  const plain = plainRows.get(option);
  if (plain) return plain.closed;
  if (roleOf(option) === 'treeitem') { // Some trees call their leaves collapsed too. A click on such a one would choose it.
    return option.getAttribute('aria-expanded') === 'false' && (openerOf(option) !== titleOf(option) || option.hasAttribute('aria-owns')
      || option.querySelector('[role=group], [role=treeitem]') !== null);
  }
  if (!roleOf(option).startsWith('menuitem')) return false;
  if (option.hasAttribute('aria-haspopup')) return option.getAttribute('aria-haspopup') !== 'false';
  return roleOf(widget) === 'combobox' && iconsOf(option, 'after').length > 0
    && (checkedState(option) !== true || iconsOf(option, 'before').length > 0 || columnsAfter(option));
}

/** @type {(option: Element) => boolean} It tells the arrow of a chosen branch from the tick of a chosen leaf. */
const columnsAfter = (option) => roleOf(menuOf(option)?.nextElementSibling ?? option) === 'menu';

/** @type {(option: Element) => Element | null} */
const menuOf = (option) => closestWhere(parentOf(option), (holder) => ['menu', 'listbox'].includes(roleOf(holder)));

/** @type {(options: Element[]) => Element[][]} */
export const columnsOf = (options) => [...Map.groupBy(options, (option) => plainRows.get(option)?.column ?? menuOf(option)).values()];

/** @type {(widget: Element, options: Element[]) => string} "tree", "columns", or "" for a flat list. */
export const nestingOf = (widget, options) => (options.some(isTreeRow) ? 'tree'
  : options.some((option) => isClosed(widget, option)) ? 'columns' : '');

/**
 * @param {Element} row
 * @returns {number} A number that is greater by at least 8 for each level of a tree.
 */
export function indentOf(row) {
  if (roleOf(row) !== 'treeitem') return isTreeRow(row) ? titleIndentOf(row) : 0;
  const step = 16;
  if (row.getAttribute('aria-level')) return Number(row.getAttribute('aria-level')) * step;
  const outer = closestWhere(parentOf(row), (holder) => roleOf(holder) === 'treeitem');
  if (outer) return indentOf(outer) + step;
  // The title's whole block counts, since only some rows may have an icon in it.
  const first = checkboxOf(row) ?? closestWhere(titleOf(row), (part) => part === row || parentOf(part) === row) ?? row;
  const box = boxOf(first === row || boxOf(first).width >= boxOf(row).width - 1 ? titleOf(row) : first);
  return styleOf(row).direction === 'ltr' ? box.left : -box.right;
}

/** @type {(row: Element) => Element} What to click in order to show the options of a row. */
export function openerOf(row) {
  if (roleOf(row) !== 'treeitem') return plainRows.get(row)?.opener ?? row;
  const checkbox = checkboxOf(row);
  const taken = checkbox && boxOf(visualOf(checkbox) ?? checkbox);
  const icons = [...iconsOf(row, 'before'), ...iconsOf(row, 'after')]
    .filter((icon) => !taken || boxOf(icon).right <= taken.left + 1 || boxOf(icon).left >= taken.right - 1);
  return icons.find((icon) => icon.matches('svg, img, i, button, [role=img], [role=button]'))
    ?? icons.find((icon) => styleOf(icon).cursor === 'pointer') ?? titleOf(row);
}

/** @type {(widget: Element, row: Element) => Element} What to click in order to choose a row. */
export function chooserOf(widget, row) {
  const checkbox = checkboxOf(row);
  if (checkbox && styleOf(visualOf(checkbox) ?? checkbox).pointerEvents !== 'none') return checkbox;
  if (isTreeRow(row)) return titleOf(row);
  return (isClosed(widget, row) && roleOf(row) === 'menuitemcheckbox' ? iconsOf(row, 'before')[0] : undefined) ?? row;
}
