// A form as a whole: its fields, what is missing and which errors the page shows.

import { cached, idOf } from './core.js';
import { closestWhere, encloses, isFrame, isVisible, parentOf, referenced } from './dom.js';
import { renderedBelow } from './dropdown.js';
import { fieldOf, fieldValueOf, kindOf } from './fields.js';
import { groupElementOf, holdsField, questionOf, toggleGroups, togglesOf } from './groups.js';
import { humanOnlyKind } from './humanonly.js';
import { topModal } from './modal.js';
import { labelsOf, nameOf, placeholderOf, statedName } from './names.js';
import { MAX_OFFERED, optionLabel } from './options.js';
import { PAGE_LEVEL, recordRef } from './refs.js';
import { FIELDS, collectListeners, isPressable, roleOf, visualOf } from './roles.js';
import { MASK, checkedState, isDisabled, isField, isReadOnly, isRequired, isSecret, isToggle } from './states.js';
import { clip, hasWords, textOf } from './text.js';
import { confirmations, confirms, formAreaOf, primaryAction, progressIn, stepSurface } from './wizard.js';
/** @import { ToggleGroup } from './groups.js' */

const ERROR_CLASS = /(^|[\s_-])(errors?|invalid|danger|error(message|msg|text|list))($|[\s_-])/i;

/** @type {(root: Element) => Element[]} The visible error messages. */
const errorTextsIn = cached((root) => {
  /** @type {(element: Element) => boolean} */
  const isErrorText = (element) => {
    const classes = element.getAttribute('class') ?? '';
    if (!ERROR_CLASS.test(classes) && (roleOf(element) !== 'alert' || /success|info\b/i.test(classes) || confirms(textOf(element, 300)))) {
      return false;
    }
    return !holdsField(element) && !closestWhere(element, (holder) => isPressable(holder) || isField(holder)) && !labelsSomething(element)
      && isVisible(element) && hasWords(textOf(element, 20));
  };
  const all = renderedBelow(root).filter(isErrorText);
  return all.filter((element) => !all.some((outer) => outer !== element && encloses(outer, element)));
});

/** @type {(element: Element) => boolean} A label may have its field's error class without being a message. */
const labelsSomething = (element) => element.matches('label, legend')
  && labelsOf(/** @type {HTMLLabelElement} */ (element).control ?? element).length < 2;

/**
 * @param {Element[]} parts A field, or the options of a group.
 * @param {Element[]} errorTexts
 * @returns {{message: string, sources: Element[]}} The page's own message or else the browser's, and the elements that hold the page's.
 */
function errorOf(parts, errorTexts) {
  const marked = parts.some((part) => part.getAttribute('aria-invalid') === 'true');
  const linked = parts.flatMap((part) => [
    ...marked ? referenced(part, 'aria-errormessage') : [],
    ...referenced(part, 'aria-describedby').filter((note) => errorTexts.some((other) => encloses(note, other))),
  ]);
  const row = closestWhere(parts[0], (holder) => holder.matches(PAGE_LEVEL) || errorTexts.some((other) => encloses(holder, other)));
  const ownRow = row && !row.matches(PAGE_LEVEL)
    && renderedBelow(row).every((inner) => !isField(inner) || !isVisible(inner) || parts.includes(inner) || parts.includes(fieldOf(inner)));
  const beside = ownRow ? errorTexts.filter((other) => encloses(row, other))
    : errorTexts.filter((other) => other === parts.at(-1)?.nextElementSibling);
  const described = marked ? parts.flatMap((part) => referenced(part, 'aria-describedby')) : [];
  const sources = [linked, beside, described].map((notes) => [...new Set(notes)].filter(isVisible)).find((notes) => notes.length) ?? [];
  const native = /** @type {HTMLInputElement | undefined} */ (parts.find((part) => part.matches(FIELDS) && part.matches(':invalid')));
  const browsers = native && (native.matches(':user-invalid') || !native.validity.valueMissing) ? native.validationMessage : '';
  return { message: clip(sources.map((note) => textOf(note, 200)).join(' ') || browsers || (marked ? 'invalid' : ''), 240), sources };
}

/** @type {(element: Element) => boolean} Whether it is a named group of toggle buttons. */
const isButtonGroup = (element) => roleOf(element) === 'group' && !holdsField(element) && statedName(element) !== ''
  && togglesOf(element).length > 1 && togglesOf(element).every((toggle) => roleOf(toggle) === 'button');

/** @type {(element: Element) => boolean} A tree without fields is for getting around, and no part of a form. */
const isShownField = (element) => (isField(element) || isButtonGroup(element) || (roleOf(element) === 'tree' && holdsField(element)))
  && visualOf(element) !== null;

/**
 * @param {Element} root
 * @returns {{field: Element, group?: ToggleGroup}[]} Each field once, as form.fill would take it.
 */
export function fieldsIn(root) {
  const groups = new Map(toggleGroups().flatMap((group) => group.toggles.map((toggle) => [toggle, group])));
  /** @type {Map<Element, {field: Element, group?: ToggleGroup}>} */
  const found = new Map();
  const all = [root, ...renderedBelow(root)].filter(isShownField);
  const lists = new Set(all.flatMap((field) => [...referenced(field, 'aria-controls'), ...referenced(field, 'aria-owns')]));
  for (const element of all) {
    const group = groups.get(element);
    const partOfWidget = closestWhere(parentOf(element),
      (holder) => isToggle(holder) || ['combobox', 'toolbar', 'tree'].includes(roleOf(holder)) || lists.has(holder));
    if ((partOfWidget && element.localName !== 'select') || (lists.has(element) && roleOf(element) === 'listbox')) continue;
    if (element.localName === 'select' && !isVisible(element) && roleOf(visualOf(element) ?? element) !== 'combobox' && !statedName(element)
      && !element.hasAttribute('name')) {
      continue;
    }
    if (isButtonGroup(element)) {
      found.set(element, { field: element, group: { toggles: togglesOf(element), holder: element, lead: [] } });
      continue;
    }
    const field = group ? groupElementOf(group) : fieldOf(element);
    found.set(field, { field, group: group && (group.toggles.length > 1 || roleOf(element) === 'radio') ? group : undefined });
  }
  return [...found.values()];
}

/**
 * @param {Element} field
 * @returns {string}
 */
function typeOf(field) {
  if (field instanceof HTMLInputElement) {
    return roleOf(field) === 'combobox' ? 'combobox' : roleOf(field) === 'switch' ? 'switch' : field.type;
  }
  if (field instanceof HTMLSelectElement) return field.multiple ? 'multiselect' : 'select';
  return kindOf(field) === 'editor' ? 'editor' : field.localName === 'textarea' ? 'textarea' : roleOf(field);
}

/**
 * @param {{field: Element, group?: ToggleGroup}} entry
 * @param {Element[]} errorTexts
 */
function describeField({ field, group }, errorTexts) {
  const visual = visualOf(field) ?? field;
  const parts = group ? [...group.toggles, ...group.holder ? [group.holder] : []] : [...new Set([field, visual])];
  const label = clip(group ? questionOf(group) : statedName(field) || (field.localName === 'select' && statedName(visual)) || nameOf(field),
    300);
  const offered = group?.toggles ?? (field instanceof HTMLSelectElement ? [...field.options].filter((option) => option.value !== '')
    : renderedBelow(field).filter((inner) => roleOf(inner) === 'option' && isVisible(inner)));
  const options = roleOf(field) === 'combobox' && field.localName !== 'select' ? []
    : offered.filter((option) => !isDisabled(option) || isDisabled(field));
  const chosen = group?.toggles.filter((toggle) => checkedState(toggle) === true).map(optionLabel);
  const type = group ? `${roleOf(group.toggles[0])}_group` : typeOf(field);
  const held = chosen?.join(', ') ?? fieldValueOf(field);
  const several = type === 'checkbox_group' || type === 'button_group' ? chosen : type === 'multiselect'
    ? [.../** @type {HTMLSelectElement} */ (field).selectedOptions].map(optionLabel) : undefined;
  const value = several ?? (!group && isToggle(field) ? held === 'true' : held && isSecret(field) ? MASK : clip(held, 500));
  // An empty mask shows its separators, and a select its prompt.
  const empty = value === false || !(hasWords(held) || (held && isSecret(field)))
    || (field instanceof HTMLSelectElement && Boolean(field.selectedOptions[0]?.disabled));
  const starred = /^\s*\*|\*\s*:?$|\brequired\)?:?$/i.test(label)
    || labelsOf(field).some((own) => /\*\s*:?\s*$/.test(own.textContent ?? ''));
  const { message, sources } = errorOf(parts, errorTexts);
  return {
    sources,
    described: {
      id: recordRef(field), label, type, value, empty, error: message,
      required: parts.some(isRequired) || (starred && !/not required/i.test(label)),
      disabled: parts.every(isDisabled) || Boolean(group?.toggles.every(isDisabled)),
      readonly: isReadOnly(field) && roleOf(field) !== 'combobox',
      placeholder: empty && placeholderOf(field) !== label ? clip(placeholderOf(field), 80) : '',
      options: options.slice(0, MAX_OFFERED).map((option) => clip(optionLabel(option), 200)),
      moreOptions: Math.max(options.length - MAX_OFFERED, 0), humanOnly: humanOnlyKind(field),
    },
  };
}

/**
 * @param {{}} _
 * @param {Element} [target] The form, or a part of one.
 */
export const inspectForm = (_, target) => {
  const maxFields = 1000;
  collectListeners();
  const root = target ?? stepSurface();
  const area = formAreaOf(root);
  const errorTexts = errorTextsIn(area);
  const all = fieldsIn(root);
  const fields = all.slice(0, maxFields).map((entry) => describeField(entry, errorTexts));
  const claimed = fields.flatMap(({ sources }) => sources);
  const general = errorTexts.filter((other) => !claimed.some((note) => encloses(note, other) || encloses(other, note))
    && (encloses(root, other) || !other.closest('form')));
  const progress = progressIn(area);
  const heading = [root, area].flatMap(renderedBelow).find((inner) => roleOf(inner) === 'heading' && isVisible(inner)
    && !errorTexts.some((other) => encloses(other, inner)));
  return {
    modal: encloses(topModal() ?? document.head, root), title: clip(statedName(root), 120) || (heading ? textOf(heading, 120) : ''),
    headings: renderedBelow(root).filter((inner) => roleOf(inner) === 'heading' && isVisible(inner)).slice(0, 10)
      .map((inner) => textOf(inner, 120)).join('\n'),
    fields: fields.map(({ described }) => described), unread: all.length - fields.length,
    errorTexts: general.slice(0, 20).map((other) => textOf(other, 240)),
    progress, action: primaryAction(root, area, progress), confirmations: confirmations(),
    frames: [root, ...renderedBelow(root)].filter((inner) => isFrame(inner) && isVisible(inner)).slice(0, 10).map(idOf),
  };
};
