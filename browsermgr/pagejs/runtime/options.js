// Choosing among the options of a select, a group of toggles or a dropdown widget.

const OPTION_ROLES = new Set('option menuitem menuitemradio menuitemcheckbox treeitem'.split(' '));
const MOST_OFFERED = 30;

/** @type {(option: Element) => string} */
const optionLabel = (option) => (option instanceof HTMLOptionElement ? squeeze(option.label) : nameOf(option) || textOf(option, 200));

/** @type {(option: Element) => string | null} */
const optionValue = (option) => (option instanceof HTMLOptionElement ? option.value : option.getAttribute('value') ?? option.getAttribute('data-value')
  ?? /** @type {ShadowRoot} */ (option.getRootNode()).host?.getAttribute('value') ?? null);

/**
 * @param {Element[]} options
 * @param {string} wanted A label or a value.
 * @returns {Element | undefined} Only a whole match counts: "Red" must never choose "Dark red".
 */
function optionFor(options, wanted) {
  const spelled = squeeze(wanted).normalize('NFC');
  /** @type {((option: Element) => boolean)[]} */
  const tests = [
    (option) => optionLabel(option).normalize('NFC') === spelled || optionValue(option) === wanted,
    (option) => comparable(optionLabel(option)) === comparable(wanted) || optionValue(option)?.toLowerCase() === wanted.toLowerCase(),
    // An option of a widget may have a description or an icon beside its label.
    (option) => elementsBelow(option).some((part) => comparable(part.textContent ?? '') === comparable(wanted) && spelled !== ''),
  ];
  for (const test of tests) {
    const fitting = options.filter(test);
    // Lists often repeat their popular options at the top.
    const distinct = new Set(fitting.map((option) => `${optionLabel(option)}\n${optionValue(option) ?? idOf(option)}`));
    if (distinct.size > 1) {
      const candidates = fitting.slice(0, MOST_OFFERED).map((option) => ({ label: optionLabel(option), value: optionValue(option) }));
      throw new Refusal('ambiguous', `a value fits ${fitting.length} options`, 'Give a label or value that only one of them has.', { candidates });
    }
    if (fitting.length) return fitting[0];
  }
  return undefined;
}

/**
 * @param {Element} field
 * @param {Element[]} options
 * @param {string} wanted
 * @returns {Refusal} It offers the options that come closest.
 */
function noSuchOption(field, options, wanted) {
  const pairs = letterPairs(comparable(wanted));
  /** @type {(label: string) => number} */
  const likeness = (label) => [...letterPairs(comparable(label))].filter((pair) => pairs.has(pair)).length;
  const labels = options.map((option) => clip(optionLabel(option), 80));
  if (labels.length > MOST_OFFERED) labels.sort((a, b) => likeness(b) - likeness(a));
  return new Refusal('not_found', `${labelFor(field)} has no such option among its ${labels.length}`, 'Choose one of the options.', { options: labels.slice(0, MOST_OFFERED) });
}

/**
 * @param {Element} field
 * @param {Element[]} options
 * @param {string[]} values
 * @param {boolean} multiple
 * @returns {Element[]}
 */
function optionsFor(field, options, values, multiple) {
  if (!multiple && values.length !== 1) throw new Refusal('value_rejected', `${labelFor(field)} takes exactly one option`, 'Give one value.');
  return values.map((wanted) => {
    const option = optionFor(options, wanted);
    if (!option) throw noSuchOption(field, options, wanted);
    return option;
  });
}

/**
 * Chooses options of a native select, by their values or as the one option that was clicked.
 * @param {{values?: string[], option?: number}} args
 * @param {HTMLSelectElement} select
 * @returns {Promise<{selected: string[], widget: number}>} widget is the stand-in that has to be worked by hand instead.
 */
commands.choose = async ({ values = [], option }, select) => {
  const face = usableFace(select);
  refuseIfInert(select);
  watchPage(select);
  const options = [...select.options];
  const clicked = option && liveElement(option);
  // A stand-in may fetch options that the select does not have yet.
  if (face !== select && !clicked && !values.every((wanted) => optionFor(options, wanted))) return { selected: values, widget: idOf(face) };
  const chosen = clicked ? [clicked] : optionsFor(select, options, values, select.multiple);
  const disabled = chosen.find(isDisabled);
  if (disabled) throw new Refusal('value_rejected', `option ${quoted(optionLabel(disabled))} is disabled`, 'Choose another option.');
  const [before, labels] = [[...select.selectedOptions], chosen.map(optionLabel)];
  /** @param {Element[]} wanted */
  const apply = async (wanted) => {
    for (const each of options) each.selected = wanted.includes(each);
    announceChange(select);
    await nextTask();
    forgetPage();
  };
  if (face === select) select.focus();
  await apply(chosen);
  if (face !== select && face.isConnected && !labels.every((label) => shownAround(face).includes(comparable(label)))) {
    await apply(before);
    return { selected: labels, widget: idOf(face) };
  }
  const held = [...select.selectedOptions].map(optionLabel);
  if (select.isConnected && (held.length !== new Set(chosen).size || !labels.every((label) => held.includes(label)))) {
    throw new Refusal('value_rejected', `the page undid the choice in ${labelFor(select)}; it holds ${quoted(held.join(', '))}`, 'Look for the rule that the page states near the field.', { selected: held });
  }
  return { selected: held, widget: 0 };
};

/**
 * @param {{values: string[]}} args
 * @param {Element} field A group, or one toggle of it.
 * @returns {{id: number, label: string, wanted: boolean, checked: boolean, radio: boolean}[]}
 */
commands.planToggles = ({ values }, field) => {
  const toggles = togglesOf(field);
  const radio = toggles.every((toggle) => roleOf(toggle).endsWith('radio'));
  // true and false answer a question whose options are Yes and No.
  const meant = values.map((wanted) => (optionFor(toggles, wanted) ? wanted : { true: 'Yes', false: 'No' }[wanted] ?? wanted));
  const chosen = optionsFor(field, toggles, meant, !radio);
  return toggles.map((toggle) => ({ id: idOf(toggle), label: optionLabel(toggle), wanted: chosen.includes(toggle), checked: checkedState(toggle) === true, radio }));
};

/**
 * @param {Element} widget
 * @returns {Element} The largest ancestor that holds no other field, where a widget shows what is chosen.
 */
function shellOf(widget) {
  let shell = widget;
  for (let level = 0, holder = parentOf(shell); holder && level < 4 && !holder.matches(PAGE_LEVEL); level++, holder = parentOf(holder)) {
    if (elementsBelow(holder).some((other) => isField(other) && roleOf(other) !== 'listbox' && !encloses(shell, other) && !encloses(other, shell) && isVisible(other))) break;
    shell = holder;
  }
  return shell;
}

/**
 * @param {Element} widget
 * @param {Element[]} [lists] Left out, since an open list shows every option.
 * @returns {string} What a dropdown shows as its choice.
 */
function shownAround(widget, lists = []) {
  const shown = textOf(shellOf(widget), 1000, (inner) => ['listbox', 'menu'].includes(roleOf(inner)) || inner.localName === 'label' || lists.includes(inner));
  return comparable(`${widget.localName === 'input' ? valueOf(widget) : ''} ${shown}`);
}

/** @type {WeakSet<Element>} What was on show before the widget was opened, and so is not in its list. */
let shownBeforeOpening = new WeakSet();

/** @type {(args: {values: string[]}, widget: Element) => void} */
commands.beginChoosing = ({ values }, widget) => {
  usableFace(widget);
  const lookalikes = values.flatMap((wanted) => findByText(fitter(wanted)).map(([element]) => element));
  shownBeforeOpening = new WeakSet([...pageElements().filter((element) => OPTION_ROLES.has(roleOf(element)) || element.localName === 'li'), ...lookalikes].filter(isVisible));
};

/**
 * @param {Element} widget
 * @returns {Element[]} The options that the widget shows now.
 */
function optionsOn(widget) {
  /** @type {(elements: Element[]) => Element[]} */
  const offered = (elements) => elements.filter((element) => OPTION_ROLES.has(roleOf(element)) && isVisible(element));
  const owned = [widget, ...referenced(widget, 'aria-controls'), ...referenced(widget, 'aria-owns')];
  const own = offered(owned.flatMap((list) => renderedBelow(list)));
  if (own.length) return own;
  const appeared = offered(pageElements()).filter((option) => !shownBeforeOpening.has(option));
  if (appeared.length) return appeared;
  const beside = widget.getAttribute('aria-expanded') === 'true' ? offered(renderedBelow(shellOf(widget))) : [];
  return beside.length ? beside : pageElements().filter((item) => item.localName === 'li' && !shownBeforeOpening.has(item) && !item.querySelector('li') && isVisible(item) && !encloses(widget, item));
}

/** @type {(element: Element) => Element[]} Like allElements, with what slots show in place of what their hosts hold. */
const renderedBelow = (element) => childrenOf(element).filter(isElement).flatMap((child) => [child, ...renderedBelow(child)]);

/**
 * Looks for an option in an open dropdown.
 * @param {{wanted: string, scroll: boolean, insist: boolean}} args With scroll, a long list is moved on; with insist, finding none is an error.
 * @param {Element} widget
 */
commands.findOption = async ({ wanted, scroll, insist }, widget) => {
  const options = optionsOn(widget);
  const unmarked = () => findByText(fitter(wanted)).filter(([element, fit]) => fit >= FIT_BUT_FOR_CASE && !shownBeforeOpening.has(element) && isVisible(element) && !encloses(widget, element));
  const option = optionFor(options, wanted) ?? (options.some((other) => OPTION_ROLES.has(roleOf(other))) ? undefined : unmarked()[0]?.[0]);
  if (option && isDisabled(option)) throw new Refusal('value_rejected', `option ${quoted(optionLabel(option))} is disabled`, 'Choose another option.');
  const multiple = option?.closest('[aria-multiselectable=true]') != null || widget.getAttribute('aria-multiselectable') === 'true';
  if (option) return { id: idOf(option), label: optionLabel(option), open: true, multiple, selected: isChosen(option) };
  if (insist) throw options.length ? noSuchOption(widget, options, wanted) : new Refusal('not_found', `${labelFor(widget)} shows no such option`, 'Click it and take a snapshot to see what it offers.', { options: [] });
  const focused = focusedElement();
  const search = [focused, widget].find((box) => box instanceof HTMLInputElement && kindOf(box) === 'text' && !box.readOnly && isVisible(box));
  const list = scroll && options.length ? closestWhere(options[0], scrollsWithin) : null;
  const before = list?.scrollTop;
  list?.scrollBy({ top: list.clientHeight * 0.9, behavior: 'instant' });
  if (list) await nextFrame();
  return { open: options.length > 0, search: search ? idOf(search) : 0, scrolled: list?.scrollTop !== before };
};

/** @type {(option: Element) => boolean} */
const isChosen = (option) => option.getAttribute('aria-selected') === 'true' || option.getAttribute('aria-checked') === 'true';

/**
 * Reads a dropdown back after an option was clicked. Many lists mark the highlighted option as selected,
 * so the mark counts only in a list that is the widget itself or takes several options.
 * @param {{label: string, wanted: string, option: number}} args
 * @param {Element} widget
 */
commands.readChoice = ({ label, wanted, option }, widget) => {
  const options = optionsOn(widget).filter((each) => OPTION_ROLES.has(roleOf(each)));
  const clicked = liveElement(option) ?? options.find((each) => optionLabel(each) === label);
  const multiple = clicked !== undefined && closestWhere(clicked, (holder) => holder.getAttribute('aria-multiselectable') === 'true') !== null;
  const marked = clicked !== undefined && isChosen(clicked) && (roleOf(widget) === 'listbox' || multiple || !isVisible(clicked));
  const shown = shownAround(widget, clicked ? [clicked] : []);
  // The text that was typed to search is no proof while the list is still open.
  const typedOnly = widget.localName === 'input' && !isReadOnly(widget) && clicked !== undefined && isVisible(clicked) && !multiple;
  const ownList = roleOf(widget) === 'listbox' && clicked !== undefined && isVisible(clicked);
  return {
    taken: marked || (!typedOnly && !ownList && [label, wanted].some((text) => shown.includes(comparable(text)))),
    open: roleOf(widget) !== 'listbox' && options.length > 0, value: clip(shownValue(widget) || textOf(widget, 200), 200),
    chosen: multiple ? options.filter(isChosen).map((each) => ({ id: idOf(each), label: optionLabel(each) })) : [],
  };
};

/** @type {(args: {}, element: Element) => {select: number}} The native select that the element is an option of. */
commands.optionOf = (_, element) => {
  const select = element instanceof HTMLOptionElement ? element.closest('select') : null;
  return { select: select ? idOf(select) : 0 };
};
