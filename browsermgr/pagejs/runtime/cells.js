// The cells of a grid, and the editors that open in or over them.

import { idOf } from './core.js';
import { closestWhere, elementsBelow, encloses, focusedElement, isVisible, parentOf } from './dom.js';
import { labelFor } from './lines.js';
import { roleOf, visualOf } from './roles.js';
import { isField } from './states.js';
import { textOf } from './text.js';

const MAX_CELL_CHARS = 5000;

/** @type {(element: Element) => boolean} */
const isGridCell = (element) => roleOf(element) === 'gridcell'
  || (roleOf(element) === 'cell' && element.closest('[role=grid], [role=treegrid]') !== null);

/** @type {(element: Element) => Element | null} The cell that the element is or is in, if that shows no field. */
export function closedCellAt(element) {
  const cell = closestWhere(element, isGridCell);
  return cell && !isField(cell) && !elementsBelow(cell).some((inner) => isField(inner) && visualOf(inner)) ? cell : null;
}

/** @type {(editor: Element) => Element | undefined} A dialog's field that happens to lie over a cell is not its editor. */
function cellOf(editor) {
  const box = editor.getBoundingClientRect();
  return closestWhere(editor, isGridCell) ?? document.elementsFromPoint(box.left + 8, box.top + 8).find((under) => isGridCell(under)
    && Math.hypot(under.getBoundingClientRect().left - box.left, under.getBoundingClientRect().top - box.top) < 24);
}

/** @type {(args: {}, cell: Element) => number} The field that has opened for the cell, or 0. */
export const cellEditor = (_, cell) => {
  const focused = focusedElement();
  const editor = focused && isField(focused) && isVisible(focused) && cellOf(focused) === cell ? focused
    : elementsBelow(cell).find((inner) => isField(inner) && visualOf(inner));
  return editor ? idOf(editor) : 0;
};

/** @type {(args: {}, field: Element) => {cell: number, inForm: boolean}} */
export const fieldPlace = (_, field) => {
  const cell = cellOf(field);
  return { cell: cell ? idOf(cell) : 0, inForm: closestWhere(field, (holder) => holder.localName === 'form') !== null };
};

/** @type {(args: {}, cell: Element) => object} */
export const readCell = (_, cell) => {
  const editor = cellEditor({}, cell);
  const focused = focusedElement();
  return {
    label: labelFor(cell), text: textOf(cell, MAX_CELL_CHARS), editor,
    invalid: editor !== 0 && focused !== null && encloses(parentOf(cell) ?? cell, focused)
      && focused.matches('[aria-invalid=true], :invalid'),
  };
};
