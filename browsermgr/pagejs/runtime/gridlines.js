// How a grid that states its size, or a list that draws only a part of itself, reads in a snapshot.

import { closestWhere, parentOf, styleOf } from './dom.js';
import { headOf } from './lines.js';
import { TABLE_ROLES, USABLE_ROLES, isControl, roleOf } from './roles.js';
import { arrangeRows, cellText, cellsIn, headerText, isTable, placeCells, rowExtent, tableRows } from './rows.js';
import { statesOf } from './states.js';
import { quoted, textOf } from './text.js';
import { mayHoldList, measureTable, partialListAt, rootScroller, statesCounts, viewOf } from './virtual.js';
/** @import { Row } from './rows.js' */
/** @import { PartialList } from './virtual.js' */
/** @import { Inherited, Walk } from './walk.js' */

const MAX_CELL_CHARS = 120;

/** @type {(list: PartialList) => string} What a list's line says of its size. */
export const sizeDetails = ({ total, totalColumns, lacksRows, lacksColumns }) => (total ? ` rows=${total}` : '')
  + (totalColumns ? ` columns=${totalColumns}` : '') + (lacksRows || lacksColumns ? ' partial' : '');

/** @type {(rows: Row[]) => Map<number, Element>[]} */
const placed = (rows) => placeCells(rows.map((row) => row.parts.flatMap(cellsIn)));

/** @type {(element: Element) => string} */
const stateDetails = (element) => statesOf(element).map((state) => ` ${state}`).join('');

/**
 * @param {Row[]} rows
 * @returns {Row[]} Those that the box around them shows, or all if it shows none.
 */
function rowsInView(rows) {
  const scroller = rows.length ? closestWhere(parentOf(rows[rows.length >> 1].parts[0]),
    (box) => box.scrollHeight > box.clientHeight + 20 && styleOf(box).overflowY !== 'visible') : null;
  const view = viewOf(scroller ?? rootScroller());
  const shown = rows.filter((row) => rowExtent(row).bottom > view.top + 1 && rowExtent(row).top < view.bottom);
  return shown.length ? shown : rows;
}

/**
 * Adds a line for each header, and one for each run of columns that is not drawn.
 * @param {Walk} walk
 * @param {Row[]} head
 * @param {number[]} columns
 * @param {Inherited} at
 */
function addHeaders(walk, head, columns, at) {
  const seen = new Set();
  for (const cells of placed(head)) {
    columns.forEach((column, index) => {
      const [cell, skipped] = [cells.get(column), column - (columns[index - 1] ?? 0) - 1];
      if (skipped > 0) walk.add(at, `(${skipped} ${skipped > 1 ? 'columns' : 'column'} not drawn)`);
      if (!cell || seen.has(cell)) return;
      seen.add(cell);
      const [name, sort] = [headerText(cell, MAX_CELL_CHARS), cell.getAttribute('aria-sort') ?? 'none'];
      walk.add(at, name ? `columnheader ${quoted(name)}` : 'columnheader', sort === 'none' ? '' : ` sorted=${sort}`, cell);
      walk.children(cell, { ...at, depth: at.depth + 1, textShown: true, inControl: true });
    });
  }
}

/**
 * Shows a grid as its headers and one line for each row in view. Cells get no lines, but the controls in them do.
 * @param {Walk} walk
 * @param {Element} table
 * @param {PartialList | null} list
 * @param {Inherited} at
 */
function walkGrid(walk, table, list, at) {
  const how = { byPlace: true, join: true };
  const [head, drawn] = [arrangeRows(tableRows(table).head, how), arrangeRows(tableRows(table).body, how)];
  const rows = list?.lacksRows && list.total !== drawn.length && table !== walk.target ? rowsInView(drawn) : drawn;
  const [first, last] = [rows[0], rows.at(-1)].map((row) => (row?.index ?? 0) - head.length);
  const range = list?.lacksRows && first > 0 ? ` shown=${first}-${last}` : '';
  walk.add(at, headOf(table), sizeDetails(list ?? measureTable(table)) + range, table);
  if (walk.options.view === 'outline') return;
  const inner = { ...at, depth: at.depth + 1 };
  const cellsOfRows = placed(rows);
  const columns = [...new Set((rows.length ? cellsOfRows : placed(head)).flatMap((cells) => [...cells.keys()]))].sort((a, b) => a - b);
  addHeaders(walk, head, columns, inner);
  for (const [index, row] of rows.entries()) {
    if (walk.stopIfDue()) return;
    const cells = cellsOfRows[index];
    const texts = columns.map((column) => {
      const cell = cells.get(column);
      return cell ? cellText(cell, MAX_CELL_CHARS).replaceAll('|', '\\|') : '(not drawn)';
    });
    const text = cells.size > 1 || columns.length === 1 ? texts.join(' | ') : textOf(row.parts[0], MAX_CELL_CHARS);
    walk.add(inner, `row ${quoted(text)}`, stateDetails(row.parts[0]), row.parts[0]);
    for (const holder of cells.size ? new Set(cells.values()) : row.parts) {
      walk.children(holder, { ...at, depth: at.depth + 2, textShown: true, placed: true });
    }
  }
}

/**
 * Shows one row of such a grid with a line and a ref for each cell.
 * @param {Walk} walk
 * @param {Element} element
 * @param {Inherited} at
 */
function walkGridRow(walk, element, at) {
  const how = { byPlace: true, join: true };
  const { head, body } = tableRows(/** @type {Element} */ (closestWhere(element, isTable)));
  const row = arrangeRows(body, how).find(({ parts }) => parts.includes(element)) ?? { parts: [element], index: 0 };
  const headers = placed(arrangeRows(head, how));
  walk.add(at, 'row', stateDetails(element), element);
  const cells = [...placed([row])[0]].sort(([a], [b]) => a - b).filter(([, cell], index, all) => cell !== all[index - 1]?.[1]);
  for (const [column, cell] of cells) {
    const name = headers.flatMap((line) => line.get(column) ?? []).map((header) => headerText(header, MAX_CELL_CHARS)).findLast(Boolean);
    const tail = (name ? ` column=${quoted(name)}` : '') + stateDetails(cell);
    walk.add({ ...at, depth: at.depth + 1, placed: true }, `${roleOf(cell)} ${quoted(cellText(cell, MAX_CELL_CHARS * 10))}`, tail, cell);
    walk.children(cell, { ...at, depth: at.depth + 2, textShown: true, placed: true, inControl: isControl(cell) });
  }
}

/**
 * @param {Walk} walk
 * @param {Element} element
 * @param {Inherited} at
 * @param {string} role
 * @returns {boolean} Whether the element is a grid that states its size, a row of one, or a partly drawn list, and is now shown.
 */
export function walkList(walk, element, at, role) {
  if (role === 'row') {
    const ofGrid = element === walk.target && closestWhere(element, statesCounts) !== null;
    if (ofGrid) walkGridRow(walk, element, at);
    return ofGrid;
  }
  const found = mayHoldList(element) ? partialListAt(element) : null;
  if (found) walk.lists.set(found.element, found);
  const list = walk.lists.get(element) ?? null;
  if (TABLE_ROLES.has(roleOf(element)) && (list || (element.localName !== 'table' && statesCounts(element)))) {
    walkGrid(walk, element, list, at);
    return true;
  }
  if (!list || USABLE_ROLES.has(roleOf(element))) return false;
  walk.nest(element, at, roleOf(element) === role && role ? headOf(element) : 'scrollable', sizeDetails(list), true, true);
  return true;
}
