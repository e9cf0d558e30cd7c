// The part of a snapshot's walk that is nested too deeply for recursion.

import { childrenOf, isConcealed, isElement, isFrame, isInline, isUnrendered, parentOf, styleOf } from './dom.js';
import { detailsOf, headOf } from './lines.js';
import { CONTROL_ROLES, isControl, roleOf, visualOf } from './roles.js';
/** @import { Inherited, Walk } from './walk.js' */

/**
 * Keeps the text and the controls, but not the groups.
 * @param {Walk} walk
 * @param {Element} root
 * @param {Inherited} at
 */
export function walkFlat(walk, root, at) {
  /** @type {(Node | null)[]} Null stands for the end of a block. */
  const pending = [root];
  for (let node = pending.pop(); node !== undefined && !walk.stopIfDue(); node = pending.pop()) {
    if (!node) {
      walk.flush();
    } else if (!isElement(node)) {
      const parent = parentOf(node) ?? root;
      if (node instanceof Text && walk.withText && !at.textShown && !isConcealed(parent)) walk.addText(node.data, parent, at);
    } else if (!isUnrendered(node)) {
      walk.visited++;
      if (isFrame(node) || CONTROL_ROLES.has(roleOf(node)) || (!node.firstElementChild && isControl(node))) {
        if (visualOf(node) && walk.options.view !== 'outline') {
          walk.add(at, headOf(node), detailsOf(node, false) + walk.humanOnlyMark(node), node);
        }
        continue;
      }
      if (!isInline(styleOf(node).display)) {
        walk.flush();
        pending.push(null);
      }
      for (const child of childrenOf(node).reverse()) pending.push(child);
    }
  }
}
