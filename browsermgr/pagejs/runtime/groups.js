// Radio buttons and checkboxes that answer one question, and the question itself, however the page marks it up.

import { CommandError, cached, idOf } from './core.js';
import { closestWhere, elementsBelow, encloses, isElement, isInline, isUnrendered, parentOf, styleOf } from './dom.js';
import { renderedBelow } from './dropdown.js';
import { NO_FIT } from './find.js';
import { labelFor } from './lines.js';
import { nameOf, statedName } from './names.js';
import { optionFor, optionLabel, optionsFor, throwIfDisabled } from './options.js';
import { PAGE_LEVEL } from './refs.js';
import { roleOf, visualOf } from './roles.js';
import { checkedState, isField, isToggle } from './states.js';
import { clip, collapseSpace, hasWords, textOf, wordsOf } from './text.js';

/**
 * @typedef {{text: string, element: Element | null}} Passage A run of text, and its element if it has one of its own.
 * @typedef {object} ToggleGroup
 * @property {Element[]} toggles
 * @property {Element | null} holder The fieldset or ARIA group that names it.
 * @property {Passage[]} lead The text before its first option, nearest first.
 */

export const holdsField = cached((element) => isField(element) || elementsBelow(element).some(isField));

/** @type {(element: Element) => boolean} A styled toggle may wrap a native one; the outer counts. */
const isOwnToggle = (element) => isToggle(element) && visualOf(element) !== null && !closestWhere(parentOf(element), isToggle);

/**
 * @param {Element} toggle
 * @param {Element} [previous] The toggle before it, whose bare label is no question.
 * @returns {Passage[]} The text between the toggle and the field before it, nearest first.
 */
function textBefore(toggle, previous) {
  const [maxLevels, maxPassages] = [8, 3];
  /** @type {Passage[]} */
  const passages = [];
  const names = [nameOf(toggle), previous ? nameOf(previous) : ''];
  const worded = () => passages.map(({ text, element }) => ({ text: clip(collapseSpace(text), 400), element }))
    .filter(({ text }) => hasWords(text) && !names.includes(text));
  for (let /** @type {Element | null} */ from = toggle, level = 0; from && level < maxLevels && !from.matches(PAGE_LEVEL)
    && !worded().length; from = parentOf(from), level++) {
    /** @type {Passage | null} */
    let run = null;
    for (let node = from.previousSibling; node && (run || worded().length < maxPassages); node = node.previousSibling) {
      if (isElement(node) ? isUnrendered(node) : node.nodeType !== Node.TEXT_NODE) continue;
      if (isElement(node) && holdsField(node)) return worded();
      const inline = !isElement(node) || (isInline(styleOf(node).display) && !node.matches('br, label'));
      const text = !isElement(node) ? node.nodeValue ?? ''
        : /** @type {HTMLLabelElement} */ (node).control || roleOf(node) === 'button' ? '' : textOf(node, 400);
      if (run && inline) {
        run.text = text + run.text;
        run.element ??= isElement(node) && text ? node : null;
      } else if (text.trim()) {
        passages.push(run = { text, element: isElement(node) ? node : null });
      }
      if (!inline) run = null;
    }
  }
  return worded();
}

/** @type {(toggle: Element) => Element | null} */
const namedHolderOf = (toggle) => {
  const holder = closestWhere(parentOf(toggle), (outer) => roleOf(outer) === 'radiogroup'
    || (roleOf(outer) === 'group' && outer.localName !== 'details'));
  return holder && (roleOf(holder) === 'radiogroup' || (statedName(holder)
    && renderedBelow(holder).filter(isField).filter((field) => !isToggle(field)).length <= 1)) ? holder : null;
};

/** @type {(a: Element, b: Element) => boolean} */
const shareName = (a, b) => a instanceof HTMLInputElement && b instanceof HTMLInputElement && a.name !== '' && a.name === b.name
  && a.form === b.form && a.getRootNode() === b.getRootNode();

/**
 * @param {ToggleGroup} group
 * @param {Element} toggle It comes next after the group, with no text between.
 * @returns {boolean} Whether it is one more option, and not a box of its own such as "I agree".
 */
function continuesGroup({ toggles, holder, lead }, toggle) {
  const [first, second] = toggles;
  if (roleOf(first) !== roleOf(toggle) || roleOf(toggle) === 'switch' || holder !== namedHolderOf(toggle)) return false;
  if (toggle.matches('input[type=radio][name]') || (second && shareName(first, second))) return false;
  if (holder) return true;
  const around = closestWhere(first, (outer) => encloses(outer, second ?? toggle));
  const asks = lead.some(({ text }) => /[?:]\W*$/.test(text));
  return around !== null && encloses(around, toggle) && (roleOf(toggle) === 'radio' || asks
    || (lead.length > 0 && !around.matches(PAGE_LEVEL) && elementsBelow(around).filter(isField).every(isToggle)));
}

/** @type {(root: Element) => ToggleGroup[]} */
const groupsBelow = cached((root) => {
  const maxToggles = 2000;
  /** @type {ToggleGroup[]} */
  const groups = [];
  /** @type {Map<string, ToggleGroup>} */
  const byName = new Map();
  /** @type {Element | undefined} */
  let previous;
  let seen = 0;
  for (const field of elementsBelow(root).filter(isField)) {
    if (!isToggle(field) && visualOf(field)) previous = undefined;
    if (!isOwnToggle(field)) continue;
    if (++seen > maxToggles) break;
    const [name, holder, last] = [field.getAttribute('name') ?? '', namedHolderOf(field), groups.at(-1)];
    const sameName = byName.get(name);
    let group = sameName && shareName(sameName.toggles[0], field) ? sameName
      : holder && roleOf(holder) === 'radiogroup' && last?.holder === holder ? last : undefined;
    const lead = group ? [] : textBefore(field, previous);
    if (!group && last && previous && (!lead.length || (holder && !lead.some(({ text }) => text.includes('?'))))
      && continuesGroup(last, field)) {
      group = last;
    }
    if (!group) groups.push(group = { toggles: [], holder, lead });
    group.toggles.push(field);
    byName.set(name, group);
    previous = field;
  }
  // A fieldset with several questions names none of them.
  for (const sharing of Map.groupBy(groups, (group) => group.holder).values()) {
    if (sharing.length > 1) for (const group of sharing) group.holder = null;
  }
  return groups;
});

/** @returns {ToggleGroup[]} */
export const toggleGroups = () => (document.documentElement ? groupsBelow(document.documentElement) : []);

/** @type {(group: ToggleGroup) => Passage | undefined} A hint may stand between a question and its options. */
const questionPassage = ({ lead }) => lead.find(({ text }) => /\?|[:*]\s*$/.test(text))
  ?? lead.find(({ element }) => element?.matches('label, legend')) ?? lead[0];

/** @type {(group: ToggleGroup) => string} */
export const questionOf = (group) => (group.holder && statedName(group.holder)) || questionPassage(group)?.text
  || wordsOf(group.toggles[0].getAttribute('name') ?? '');

/**
 * @param {ToggleGroup} group
 * @returns {Element} The element that represents the whole group: its holder, its question, or failing those its first option.
 */
export function groupElementOf(group) {
  const [first] = group.toggles;
  if (group.toggles.length === 1) return first;
  const around = closestWhere(first, (outer) => group.toggles.every((toggle) => encloses(outer, toggle)));
  const alone = around && !around.matches(PAGE_LEVEL)
    && renderedBelow(around).every((inner) => !isField(inner) || group.toggles.includes(inner));
  return group.holder ?? questionPassage(group)?.element ?? (alone ? around : first);
}

/** @type {(element: Element) => ToggleGroup | undefined} The group that the element is an option, the holder or the question of. */
export const groupAt = (element) => toggleGroups().find((group) => group.toggles.includes(element) || group.holder === element
  || group.lead.some((passage) => passage.element && encloses(passage.element, element)));

/**
 * First options that the last look-up by label found as their whole group, because the group has no
 * element of its own.
 * @type {WeakSet<Element>}
 */
export let foundAsGroup = new WeakSet();

/**
 * @param {[Element, number][]} labelled What a look-up by label has found.
 * @param {(text: string) => number} fit
 * @returns {[Element, number][]} Those, and the groups whose question is plain text that fits.
 */
export function withQuestions(labelled, fit) {
  const found = new Map(labelled);
  foundAsGroup = new WeakSet();
  for (const group of toggleGroups()) {
    const rank = Math.max(NO_FIT, ...group.lead.map((passage) => fit(passage.text)));
    if (!rank) continue;
    const handle = groupElementOf(group);
    if (rank <= (found.get(handle) ?? NO_FIT)) continue;
    found.set(handle, rank);
    if (group.toggles.length > 1) foundAsGroup.add(handle);
  }
  return [...found];
}

/**
 * @param {Element} element
 * @returns {boolean | undefined} The state of a button in a row of toggle buttons that have only their classes to say it.
 */
export function pressedByClass(element) {
  const row = element.localName === 'button' ? element.parentElement : null;
  if (!row || !/toggle|segment/i.test(row.getAttribute('class') ?? '') || row.childElementCount < 2
    || row.querySelector(':scope > :not(button), :scope > [role], :scope > [aria-expanded]')) {
    return undefined;
  }
  return /(^|[\s_-])(active|selected)(\s|$)/.test(element.getAttribute('class') ?? '');
}

/**
 * @param {Element} element
 * @returns {Element[]} The radio buttons or checkboxes that the element holds, asks for or is one of.
 */
export function togglesOf(element) {
  const held = isToggle(element) ? [] : renderedBelow(element).filter(isOwnToggle);
  if (held.length) return held;
  const buttons = renderedBelow(element).filter((inner) => roleOf(inner) === 'button' && checkedState(inner) !== undefined
    && visualOf(inner));
  return buttons.length ? buttons : groupAt(element)?.toggles ?? (isToggle(element) ? [element] : []);
}

/**
 * @param {{values: string[]}} args
 * @param {Element} field A group, or one toggle of it.
 * @returns {{id: number, label: string, wanted: boolean, checked: boolean, radio: boolean}[]}
 */
export const planToggles = ({ values }, field) => {
  const toggles = togglesOf(field);
  const radios = toggles.filter((toggle) => roleOf(toggle).endsWith('radio'));
  if (radios.length && toggleGroups().filter((group) => toggles.includes(group.toggles[0])).length > 1) {
    throw new CommandError('ambiguous', `${labelFor(field)} holds several questions`, 'Point at one question, by its label.',
      { candidates: [] });
  }
  // true and false answer a question whose options are Yes and No.
  const meant = values.map((wanted) => (optionFor(toggles, wanted) ? wanted : wanted === 'true' ? 'Yes'
    : wanted === 'false' ? 'No' : wanted));
  const chosen = optionsFor(field, toggles, meant, !radios.length);
  for (const toggle of chosen) if (checkedState(toggle) !== true) throwIfDisabled(toggle);
  return toggles.map((toggle) => ({
    id: idOf(toggle), label: optionLabel(toggle), wanted: chosen.includes(toggle), checked: checkedState(toggle) === true,
    radio: radios.length > 0,
  }));
};
