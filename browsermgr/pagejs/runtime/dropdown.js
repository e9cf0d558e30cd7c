// Dropdown widgets: the list that one opens, and what it shows as its choice.

import { CommandError, cached, idOf, liveElement } from './core.js';
import {
  childrenOf, closestWhere, elementsBelow, encloses, focusedElement, isConcealed, isElement, isUnrendered, isVisible, pageElements,
  parentOf, referenced, styleOf,
} from './dom.js';
import { fieldOf, fieldValueOf, kindOf } from './fields.js';
import { FIT_BUT_FOR_CASE, findByText, textMatcher } from './find.js';
import { ariaOf } from './internals.js';
import { labelFor } from './lines.js';
import { topModal } from './modal.js';
import { nameOf, statedName } from './names.js';
import { OPTION_ROLES, noSuchOption, optionFor, optionLabel, throwIfDisabled } from './options.js';
import { usableVisualOf } from './pointer.js';
import { PAGE_LEVEL } from './refs.js';
import { isControl, roleOf, selectBehind, visualOf } from './roles.js';
import { scrollsWithin } from './scroll.js';
import { nextFrame } from './settle.js';
import { isField, isReadOnly, isToggle } from './states.js';
import { clip, collapseSpace, comparable, hasWords, textOf } from './text.js';

/** @type {(element: Element) => Element[]} Like allElements, with what slots show in place of what their hosts hold. */
export const renderedBelow = cached((element) => childrenOf(element).filter(isElement)
  .flatMap((child) => [child, ...renderedBelow(child)]));

/** @type {(element: Element) => boolean} Some lists have a role, and give their items none. */
const isBareItem = (element) => element.matches('a[href], [data-value]') && !OPTION_ROLES.has(roleOf(element))
  && closestWhere(parentOf(element), isDropList) !== null;

/** @type {(option: Element) => boolean} The classes "selected" and "active" often mean no more than a highlight. */
const isTicked = (option) => option.classList.contains('checked') && isBareItem(option);

/** @type {(option: Element) => boolean} */
export const isChosen = (option) => ariaOf(option, 'aria-selected') === 'true' || ariaOf(option, 'aria-checked') === 'true'
  || isTicked(option);

/**
 * @param {Element} widget
 * @returns {Element} The largest ancestor that holds no other field, where a widget shows what is chosen.
 */
function containerOf(widget) {
  let container = widget;
  for (let level = 0, holder = parentOf(container); holder && level < 4; level++, holder = parentOf(holder)) {
    if (holder.matches(PAGE_LEVEL)) break;
    if (elementsBelow(holder).some((other) => isField(other) && roleOf(other) !== 'listbox' && !encloses(container, other)
      && !encloses(other, container) && isVisible(other))) {
      break;
    }
    container = holder;
  }
  return container;
}

/**
 * @param {Element} widget
 * @returns {Element} The box that a person sees as the dropdown, which may be much larger than its search input.
 */
export function displayOf(widget) {
  if (widget.localName !== 'input') return widget;
  const [container, padding] = [containerOf(widget), 40];
  let display = visualOf(widget) ?? widget;
  for (let holder = parentOf(display); holder && encloses(container, holder) && !holder.querySelector('label'); holder = parentOf(holder)) {
    if (holder.getBoundingClientRect().height > display.getBoundingClientRect().height + padding && !holder.querySelector(REMOVERS)) break;
    display = holder;
  }
  return display;
}

/**
 * A dropdown's frame, its search box and the select behind it often share a label.
 * @param {[Element, number][]} matches
 * @returns {[Element, number][]} Each widget once.
 */
export function oncePerWidget(matches) {
  /** @type {(match: [Element, number]) => Element} */
  const widgetOf = ([part]) => (isField(part) ? fieldOf(closestWhere(parentOf(part), (holder) => roleOf(holder) === 'combobox') ?? part)
    : part);
  return [...Map.groupBy(matches, widgetOf)]
    .map(([widget, parts]) => (parts.length > 1 ? [widget, Math.max(...parts.map(([, fit]) => fit))] : parts[0]));
}

/** @type {(element: Element) => boolean} Whether it is a list that drops down, and not one that holds the chosen items. */
export const isDropList = (element) => ['listbox', 'menu'].includes(roleOf(element))
  && !(closestWhere(parentOf(element), (holder) => roleOf(holder) === 'combobox' && holder.querySelectorAll('[role=listbox]').length > 1)
    ?.querySelector('[role=listbox]') === element);

/**
 * @param {Element} widget
 * @param {Element} [listed] An option of the open list, whose text must not be read as the choice.
 * @returns {string[]} The separate texts that a dropdown shows as its choice.
 */
export function shownParts(widget, listed) {
  const aside = new Set([listed, ...referenced(widget, 'aria-describedby')]);
  const name = comparable(widget.localName === 'input' ? nameOf(widget) : statedName(widget));
  /** @type {(element: Element) => string[]} */
  const read = (element) => {
    if (aside.has(element) || isDropList(element)
      || element.matches('label, select, [aria-live], [role=alert], [class*=placeholder i]:not(:has(*)), .default.text')
      || isUnrendered(element) || isConcealed(element)) {
      return [];
    }
    if (element instanceof HTMLInputElement) return isVisible(element) && !isToggle(element) ? [element.value] : [];
    const own = styleOf(element).visibility === 'visible'
      ? childrenOf(element).filter((child) => child.nodeType === Node.TEXT_NODE).map((child) => child.nodeValue).join('') : '';
    return [own, ...childrenOf(element).filter(isElement).filter((child) => !isRemover(child)).flatMap(read)];
  };
  return read(displayOf(widget)).map(collapseSpace).filter((part) => hasWords(part) && comparable(part).replace(/\s*[:*]$/, '') !== name);
}

const REMOVERS = ['aria-label', 'title', 'class'].flatMap((attribute) => ['remove', 'delete']
  .map((word) => `[${attribute}*=${word} i]`)).join(', ');

/** @type {(element: Element) => boolean} Whether it is the button that takes one chosen item out. */
const isRemover = (element) => element.matches(REMOVERS) && /^(\W?|x|(remove|delete)\b.*)$/i.test(collapseSpace(element.textContent))
  && !/\b(all|clear)\b/i.test(`${element.getAttribute('title')} ${element.getAttribute('aria-label')}`.replace(/:.*/, ''));

/**
 * @param {Element} widget
 * @returns {{label: string, remove: number}[] | null} What a dropdown of several choices holds, if that can be told.
 */
export function chipsOf(widget) {
  const display = displayOf(widget);
  const chips = renderedBelow(display).filter((button) => isRemover(button) && isVisible(button)
    && !closestWhere(parentOf(button), isRemover)).flatMap((button) => {
    const chip = closestWhere(parentOf(button), (holder) => hasWords(textOf(holder, 200, isRemover)));
    return chip && chip !== display && encloses(display, chip) && !encloses(chip, widget)
      ? [{ label: textOf(chip, 200, isRemover), remove: idOf(button) }] : [];
  });
  const select = selectBehind(widget);
  if (!select) return chips.length ? chips : null;
  return select.multiple ? [...select.selectedOptions].map(optionLabel)
    .map((label) => ({ label, remove: chips.find((chip) => chip.label === label)?.remove ?? 0 })) : null;
}

/** @type {(args: {}, widget: Element) => unknown} */
export const readChips = (_, widget) => ({ chips: chipsOf(widget), search: searchBoxOf(widget) });

const beforeOpening = {
  /** @type {WeakSet<Element>} What was visible before, and so is not in the widget's list. */
  visible: new WeakSet(),
  shown: '',
};

/**
 * @param {{values: string[]}} args
 * @param {Element} widget
 */
export const beginChoosing = ({ values }, widget) => {
  usableVisualOf(widget);
  const lookalikes = values.flatMap((wanted) => findByText(textMatcher(wanted)).map(([element]) => element));
  beforeOpening.visible = new WeakSet([
    ...pageElements().filter((element) => OPTION_ROLES.has(roleOf(element)) || element.localName === 'li'), ...lookalikes,
  ].filter(isVisible));
  beforeOpening.shown = shownParts(widget).join(' ');
};

/** @type {(args: {}, widget: Element) => number} The element to click in order to open the widget. */
export const dropdownOpener = (_, widget) => {
  const [visual, sliver] = [usableVisualOf(widget), 2];
  return idOf(closestWhere(visual, (holder) => holder.getBoundingClientRect().width > sliver) ?? visual);
};

/**
 * @param {Element} widget
 * @returns {Element[]} The options that the widget shows now.
 */
function optionsOn(widget) {
  /** @type {(element: Element) => boolean} */
  const inChosenList = (element) => closestWhere(element, (holder) => roleOf(holder) === 'listbox' && !isDropList(holder)) !== null;
  /** @type {(elements: Element[]) => Element[]} */
  const offered = (elements) => elements.filter((element) => OPTION_ROLES.has(roleOf(element)) && isVisible(element)
    && !inChosenList(element));
  const owned = [...new Set([widget, ...referenced(widget, 'aria-controls'), ...referenced(widget, 'aria-owns')].flatMap(renderedBelow))];
  const own = offered(owned);
  if (own.length) return own;
  const appeared = offered(pageElements()).filter((option) => !beforeOpening.visible.has(option));
  if (appeared.length) return appeared;
  const beside = widget.getAttribute('aria-expanded') === 'true' ? offered(renderedBelow(containerOf(widget))) : [];
  if (beside.length) return beside;
  const bare = owned.filter((item) => isBareItem(item) && isVisible(item) && !closestWhere(parentOf(item), isBareItem));
  return bare.length ? bare : pageElements().filter((item) => item.localName === 'li' && !beforeOpening.visible.has(item)
    && !item.querySelector('li') && isVisible(item) && !encloses(displayOf(widget), item));
}

/**
 * @param {Element} widget
 * @returns {number} The input that filters the widget's list, or 0. An unrelated field that still has the focus does not count.
 */
function searchBoxOf(widget) {
  const focused = focusedElement();
  const floats = closestWhere(focused, (holder) => !encloses(holder, widget) && ['absolute', 'fixed'].includes(styleOf(holder).position));
  const boxes = [floats || encloses(containerOf(widget), focused) ? focused : null, widget, ...renderedBelow(widget)];
  const box = boxes.find((input) => input instanceof HTMLInputElement && kindOf(input) === 'text' && !input.readOnly && isVisible(input));
  return box ? idOf(box) : 0;
}

/**
 * Looks for an option in an open dropdown.
 * @param {{wanted: string, scroll: boolean, mustFind: boolean}} args With scroll, a long list is moved
 *   on; with mustFind, finding none is an error.
 * @param {Element} widget
 */
export const findOption = async ({ wanted, scroll, mustFind }, widget) => {
  const options = optionsOn(widget);
  const unmarked = () => findByText(textMatcher(wanted)).filter(([element, fit]) => fit >= FIT_BUT_FOR_CASE
    && !beforeOpening.visible.has(element) && isVisible(element) && !encloses(widget, element)
    && (isControl(element) || closestWhere(element, (holder) => !encloses(holder, widget)
      && (isControl(holder) || ['absolute', 'fixed'].includes(styleOf(holder).position)))));
  const option = optionFor(options, wanted) ?? (options.some((other) => OPTION_ROLES.has(roleOf(other))) ? undefined : unmarked()[0]?.[0]);
  if (option) {
    throwIfDisabled(option);
    return { id: idOf(option), label: optionLabel(option), open: true, multiple: takesSeveral(option), selected: isChosen(option) };
  }
  if (mustFind) {
    throw options.length ? noSuchOption(widget, options, wanted)
      : new CommandError('not_found', `${labelFor(widget)} shows no such option`, 'Click it and take a snapshot to see what it offers.',
        { options: [] });
  }
  const list = scroll && options.length ? closestWhere(options[0], scrollsWithin) : null;
  const [before, search] = [list?.scrollTop, searchBoxOf(widget)];
  list?.scrollBy({ top: list.clientHeight * 0.9, behavior: 'instant' });
  if (list) await nextFrame();
  return { open: options.length > 0, search, scrolled: list?.scrollTop !== before };
};

/** @type {(option: Element) => boolean} Whether the option is in a list of several choices, where a second click deselects it. */
const takesSeveral = (option) => isTicked(option)
  || closestWhere(option, (holder) => holder.getAttribute('aria-multiselectable') === 'true') !== null;

/**
 * @param {Element} widget
 * @param {string[]} texts The label of an option, and what it was asked for by.
 * @param {Element} [listed]
 * @returns {boolean} Whether the widget shows the choice. A partial match counts only if the text has just changed.
 */
function showsChoice(widget, texts, listed) {
  const select = selectBehind(widget);
  const wanted = texts.map(comparable).filter(Boolean);
  if (select?.selectedOptions.length) {
    return [...select.selectedOptions]
      .some((option) => wanted.some((text) => text === comparable(option.label) || text.startsWith(`${comparable(option.label)} `)));
  }
  const parts = shownParts(widget, listed);
  const [whole, changed] = [comparable(parts.join(' ')), parts.join(' ') !== beforeOpening.shown];
  if ([whole, ...parts, ...whole.split(/[,:;] /)].some((part) => wanted.includes(comparable(part)))) return true;
  if (changed && whole && wanted.some((text) => whole.includes(text) || text.includes(whole))) return true;
  // Some show the choice beside the control that opens the list.
  return renderedBelow(containerOf(widget)).some((part) => !beforeOpening.visible.has(part)
    && wanted.includes(comparable(part.textContent ?? '')) && isVisible(part)
    && !closestWhere(part, (holder) => holder === listed || isDropList(holder)) && !(listed && encloses(part, listed)));
}

/**
 * Reads a dropdown back after an option was clicked. Many lists mark the highlighted option as selected,
 * so the mark counts only in a list that is the widget itself or takes several options.
 * Go calls it without a label before closing the list. It then refocuses the widget, so that Escape reaches it.
 * @param {{label: string, wanted: string, option: number}} args
 * @param {Element} widget
 */
export const readChoice = ({ label, wanted, option }, widget) => {
  const options = optionsOn(widget).filter((each) => OPTION_ROLES.has(roleOf(each)) || isBareItem(each));
  const clicked = liveElement(option) ?? options.find((each) => optionLabel(each) === label);
  const [multiple, listed] = [clicked !== undefined && takesSeveral(clicked), clicked !== undefined && isVisible(clicked)];
  const ownList = roleOf(widget) === 'listbox' && listed;
  const silent = !shownParts(widget).length || shownParts(widget).join(' ') !== beforeOpening.shown;
  const marked = clicked !== undefined && isChosen(clicked) && (ownList || multiple || (!listed && silent));
  // While the list is open, the input's text may be only the typed search.
  const typedOnly = widget instanceof HTMLInputElement && widget.value !== '' && !isReadOnly(widget) && listed && !multiple;
  const open = roleOf(widget) !== 'listbox' && options.length > 0;
  if (open && !label && widget instanceof HTMLElement && document.activeElement === document.body) widget.focus({ preventScroll: true });
  return {
    taken: marked || (!typedOnly && !ownList && showsChoice(widget, [label, wanted], clicked)),
    open, value: clip(fieldValueOf(widget), 200),
    closeByClick: topModal() !== null && chipsOf(widget) === null,
    chosen: multiple ? options.filter(isChosen).map((each) => ({ id: idOf(each), label: optionLabel(each) })) : [],
  };
};
