// Whether a tree item, an accordion or a disclosure is open, and the ways to open or close it.

import { CommandError, idOf } from './core.js';
import { boxOf, closestWhere, elementsBelow, encloses, focusedElement, isVisible, referenced } from './dom.js';
import { labelFor } from './lines.js';
import { recordRef } from './refs.js';
import { isControl, roleOf } from './roles.js';
import { isField } from './states.js';
import { hasWords, textOf } from './text.js';

/** @type {WeakSet<Element>} The panels that were seen with the attribute hidden. */
const hiddenPanels = new WeakSet();

/** @type {(element: Element) => boolean} */
const isTreeItem = (element) => roleOf(element) === 'treeitem' || roleOf(element) === 'row';

/** @type {(element: Element) => boolean | undefined} Undefined for an element that does not say. */
function isExpanded(element) {
  if (element.localName === 'summary' && element.parentElement instanceof HTMLDetailsElement) return element.parentElement.open;
  const stated = element.getAttribute('aria-expanded');
  if (stated === 'true' || stated === 'false') return stated === 'true';
  const popover = element instanceof HTMLButtonElement ? element.popoverTargetElement : null;
  if (popover) return popover.matches(':popover-open');
  const controlled = roleOf(element) === 'button' ? referenced(element, 'aria-controls') : [];
  // A button that controls something in sight may do anything to it, so only a panel with the attribute hidden is known.
  if (controlled.length === 1 && controlled[0].hasAttribute('hidden')) hiddenPanels.add(controlled[0]);
  return controlled.length === 1 && hiddenPanels.has(controlled[0]) ? isVisible(controlled[0]) : undefined;
}

/** @type {(element: Element) => boolean} */
const saysExpanded = (element) => isExpanded(element) !== undefined;

/** @type {(element: Element) => Element[]} The visible parts of an element, without those of the items that it holds. */
const ownParts = (element) => elementsBelow(element).filter((part) => part !== element && isVisible(part)
  && !closestWhere(part, (holder) => holder !== element && encloses(element, holder) && (isTreeItem(holder)
    || roleOf(holder) === 'group')));

/** @type {(element: Element) => Element | undefined} The element that has the state: the target, what it is the label of, or its header. */
function disclosureOf(element) {
  if (saysExpanded(element)) return element;
  const inner = ownParts(element).filter(saysExpanded);
  if (inner.length === 1 || element.localName === 'details') return inner[0];
  // The search ends at a leaf, and at the content of a section, which must not stand for what holds them.
  const holder = closestWhere(element, (other) => saysExpanded(other) || isTreeItem(other)
    || ['group', 'region'].includes(roleOf(other)) || other.localName === 'li');
  if (!holder || inner.length) return undefined;
  if (saysExpanded(holder)) return holder;
  const beside = isTreeItem(holder) || holder.localName === 'li' ? ownParts(holder).filter((part) => saysExpanded(part)
    && closestWhere(part, (other) => isTreeItem(other) || other.localName === 'li') === holder) : [];
  return beside.length === 1 ? beside[0] : undefined;
}

/** @type {(item: Element) => Element[]} What to click to open a tree item: the mark before its label, and then the label. */
function handlesOf(item) {
  const parts = ownParts(item);
  const label = parts.find((part) => [...part.childNodes].some((child) => child.nodeType === Node.TEXT_NODE
    && hasWords(child.nodeValue ?? '')));
  const leading = parts.slice(0, label ? parts.indexOf(label) : parts.length).filter((part) => !hasWords(textOf(part, 5))
    && boxOf(part).width <= 48 && !closestWhere(part, (holder) => encloses(item, holder) && isField(holder))
    && !elementsBelow(part).some(isField));
  const mark = parts.find(saysExpanded) ?? leading.find((part) => isControl(part) || part.matches('svg, i, img') || part.textContent?.trim()
    || part.querySelector('svg')) ?? leading.at(-1);
  const leaves = label?.closest('a[href]:not([href^="#"])') || roleOf(item) === 'row';
  return [...mark ? [mark] : [], ...leaves ? [] : [label ?? item]];
}

/**
 * @param {{}} _
 * @param {Element} element
 * @returns {object} The element that has the state, and how to change it.
 */
export const inspectDisclosure = (_, element) => {
  const found = disclosureOf(element);
  if (!found) {
    throw new CommandError('not_actionable', `${labelFor(element)} does not say whether it is expanded; nothing was pressed`,
      'Point at one item that a snapshot marks expanded or collapsed, or use element.click and read changes.');
  }
  const tree = isTreeItem(found);
  return {
    id: recordRef(found), label: labelFor(found), expanded: isExpanded(found), arrows: tree && found.hasAttribute('tabindex'),
    escape: roleOf(found) === 'combobox' || found.matches('[aria-haspopup]:not([aria-haspopup=false])'),
    handles: (tree ? handlesOf(found) : [found]).map((handle) => {
      // The middle of an open item may be one of the items that it holds.
      const box = boxOf(handle);
      return { id: idOf(handle), position: tree && handle === found ? { x: Math.min(box.width / 2, 24), y: Math.min(box.height / 2, 8) }
        : undefined };
    }),
  };
};

/** @type {(args: {}, element: Element) => boolean} */
export const holdsFocusItself = (_, element) => focusedElement() === element;
