// Fields that are made of several parts, or whose value is more than their text.

import { dateIn } from './calendar.js';
import { closedCellAt } from './cells.js';
import { idOf } from './core.js';
import { boxOf, closestWhere, elementsBelow, isVisible, styleOf } from './dom.js';
import { labelFor } from './lines.js';
import { PAGE_LEVEL } from './refs.js';
import { isControl, roleOf, visualOf } from './roles.js';
import { segmentedAround, segmentsIn, unitOf } from './segments.js';
import { thumbsBeside } from './slider.js';
import { isField, isReadOnly, valueOf } from './states.js';

/** @type {(holder: Element) => Element[]} */
const fieldsIn = (holder) => elementsBelow(holder).filter((inner) => isField(inner) && visualOf(inner));

/** @type {(element: Element) => boolean} */
export const hasOutline = (element) => parseFloat(styleOf(element).borderBottomWidth) > 0 || styleOf(element).boxShadow !== 'none';

/** @type {(box: Element) => boolean} Whether it has an outline, of its own or from an empty child that lies over it. */
export const isFramed = (box) => hasOutline(box) || [...box.children].some((cover) => !cover.hasChildNodes() && hasOutline(cover)
  && styleOf(cover).position === 'absolute' && Math.abs(boxOf(cover).width - boxOf(box).width) <= 2);

/**
 * @param {Element} field
 * @returns {Element[]} The two inputs that are drawn side by side as one field, if this is one of them. Otherwise the field alone.
 */
function endsBeside(field) {
  let levels = 4;
  const box = closestWhere(field, (holder) => levels-- === 0 || isFramed(holder));
  if (!box || box === field || !isFramed(box) || box.matches(PAGE_LEVEL)) return [field];
  const ends = fieldsIn(box);
  const oneLine = box.getBoundingClientRect().height < 2.5 * field.getBoundingClientRect().height;
  return ends.length === 2 && oneLine && ends.every((end) => end instanceof HTMLInputElement && end.type === 'text') ? ends : [field];
}

/** @type {(input: Element) => boolean} Whether it is one end of a range that holds a date. */
export const isRangeEnd = (input) => endsBeside(input).length === 2
  && endsBeside(input).some((end) => /\d+[./-]\d+[./-]\d+/.test(valueOf(end) ?? '') || dateIn(valueOf(end) ?? '') !== undefined);

/** @type {(holder: Element) => string} */
function kindOfHolder(holder) {
  if (holder.matches(PAGE_LEVEL)) return '';
  if (segmentsIn(holder).length) return 'segments';
  const fields = fieldsIn(holder);
  return fields.length > 1 && thumbsBeside(fields[0]).length === fields.length ? 'slider' : '';
}

/**
 * @param {Element} element
 * @returns {Element | null} The composite field that a target stands for, where that is not a field itself.
 */
export function compositeOf(element) {
  const target = element instanceof HTMLLabelElement ? element.control ?? element : element;
  if (target instanceof HTMLInputElement && target.matches('[aria-hidden=true]')) return segmentedAround(target);
  if (isField(target) || /** @type {HTMLElement} */ (target).isContentEditable) return null;
  if (kindOfHolder(target)) return target;
  const cell = closedCellAt(target);
  return cell === target || !(isControl(target) || target.hasAttribute('aria-haspopup')) ? cell : null;
}

/**
 * @param {Element} field
 * @returns {string} One of the kinds that pagejs.Field lists for Composite, or "".
 */
export function compositeKind(field) {
  const role = roleOf(field);
  if (role === 'slider') return 'slider';
  if (field instanceof HTMLInputElement && (role === 'spinbutton' || field.inputMode === 'decimal')) {
    return field.type === 'number' ? 'number' : 'numeric';
  }
  if (role === 'spinbutton' && unitOf(field) && segmentedAround(field)) return 'segment';
  if (field.matches('[aria-haspopup=dialog], [aria-haspopup=grid]')) return 'popup';
  if (isField(field) || role === 'button') return '';
  return kindOfHolder(field) || (closedCellAt(field) === field ? 'cell' : '');
}

/** @type {(args: {}, element: Element) => object[]} The inputs of the date or range that the element is, is in, or holds. */
export const dateEnds = (_, element) => {
  const field = isField(element) ? element : fieldsIn(element).find(isVisible) ?? element;
  return endsBeside(field).map((end) => {
    const value = valueOf(end) ?? end.textContent ?? '';
    const date = dateIn(value);
    return {
      id: idOf(end), label: labelFor(end), value, readOnly: isReadOnly(end) || !(end instanceof HTMLInputElement),
      date: date?.day ? new Date(Date.UTC(date.year, date.month, date.day)).toISOString().slice(0, 10) : '',
    };
  });
};
