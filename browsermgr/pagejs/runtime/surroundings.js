// What tells an element from others like it, and finding it again after a re-render.

const PAGE_LEVEL = 'html, body, main, form, dialog, [role=main], [role=dialog]';
const ITEMS = 'tr, li, article, [role=row], [role=listitem], [role=article]';

/**
 * @param {Element[]} twins Elements that look the same.
 * @returns {string[]} For each, the text of the largest row or card that holds no other of them.
 */
function contextsOf(twins) {
  /** @type {Map<Element, number>} */
  const held = new Map();
  for (const twin of twins) {
    for (let holder = parentOf(twin); holder && (held.get(holder) ?? 0) < 2; holder = parentOf(holder)) held.set(holder, (held.get(holder) ?? 0) + 1);
  }
  const cards = twins.map((twin) => {
    let card = twin;
    for (let holder = parentOf(card); holder && held.get(holder) === 1 && holder !== document.body; holder = parentOf(holder)) card = holder;
    return card;
  });
  // A link that each card has, such as Edit, says nothing about any of them.
  const [first, second] = cards.slice(0, 2).map((card) => [...card.querySelectorAll('a')].slice(0, 20).map((link) => link.textContent));
  const repeated = new Set(first.filter((text) => second.includes(text)));
  /** @type {(twin: Element, card: Element, limit: number) => string} */
  const context = (twin, card, limit) => {
    const labels = new Set(/** @type {Element[]} */ (labelsOf(twin)));
    /** @type {(inner: Element) => boolean} */
    const uninformative = (inner) => inner === twin || labels.has(inner) || roleOf(inner) === 'button' || (inner.localName === 'a' && repeated.has(inner.textContent));
    const within = card === twin ? '' : clip(statedName(card), limit) || textOf(card, limit, uninformative);
    return (hasWords(within) && within) || heldText(card) || neighbourText(card, 'previousSibling', 0) || neighbourText(card, 'nextSibling', 0)
      || (LANDMARK_ROLES.has(roleOf(card)) || isDialog(card) ? roleOf(card) : '');
  };
  const short = twins.map((twin, index) => context(twin, cards[index], 50));
  const alike = Map.groupBy(short, (text) => text);
  return short.map((text, index) => (alike.get(text)?.length === 1 ? text : context(twins[index], cards[index], 160)));
}

const ownText = cached((element) => textOf(element, 200));
const hasPlainText = cached((element) => hasWords(textOf(element, 20, isPressable)));

/** @type {(parent: Element) => {beside: string, card: string | null}} What all children of an element have around them. */
const textAround = cached((parent) => {
  let levels = 16; // Each level reads all that is below it again.
  const holder = parent.closest(ITEMS) ?? closestWhere(parent, (ancestor) => --levels === 0 || ancestor.matches(PAGE_LEVEL) || hasPlainText(ancestor));
  return { beside: !parent.matches(PAGE_LEVEL) && parent !== holder ? ownText(parent) : '', card: holder && !holder.matches(PAGE_LEVEL) ? ownText(holder) : null };
});

/**
 * @param {Element} element
 * @returns {string} The text of the element's row or card or, if it is in none, the text before it.
 */
function surroundingsOf(element) {
  const parent = parentOf(element);
  const { beside, card } = parent ? textAround(parent) : { beside: '', card: null };
  return `${beside}|${card ?? neighbourText(element, 'previousSibling', 3)}`;
}

/**
 * @typedef {object} Sighting An element as it was when it was last shown.
 * @property {string} role
 * @property {string} name
 * @property {string} surroundings
 * @property {number} first The commands in which it was first and last seen.
 * @property {number} last
 */

const MOST_SIGHTINGS = 100000;
/** @type {Map<number, Sighting>} */
const sightings = new Map();

/** @type {(element: Element) => string} */
const identityName = (element) => nameOf(element) || (isControl(element) ? '' : textOf(element, 80));

/**
 * @param {Element} element
 * @returns {number} The id of an element that is about to be given a ref.
 */
function remember(element) {
  const id = idOf(element);
  const first = sightings.get(id)?.first ?? commandCount;
  sightings.set(id, { role: shownRole(element) || element.localName, name: identityName(element), surroundings: surroundingsOf(element), first, last: commandCount });
  if (sightings.size > MOST_SIGHTINGS) sightings.delete(/** @type {number} */ (sightings.keys().next().value));
  return id;
}

/** @type {(element: Element, seen: Sighting) => boolean} */
const readsAs = (element, seen) => identityName(element) === seen.name && surroundingsOf(element) === seen.surroundings;

/**
 * @param {Sighting} seen
 * @returns {Element[]} The elements that are now what was seen.
 */
function lookingLike(seen) {
  learnListeners();
  return pageElements().filter((element) => (shownRole(element) || element.localName) === seen.role && faceOf(element) && readsAs(element, seen));
}

/**
 * A list may keep its elements and move their contents along, as when a row above is deleted.
 * @param {Element} element
 * @param {Sighting} seen
 * @returns {boolean} Whether what the element showed has gone over to another, which was no twin of it.
 */
const wasHandedOn = (element, seen) => !readsAs(element, seen) && lookingLike(seen).some((other) => {
  const former = sightings.get(idOf(other));
  return other !== element && (former?.name !== seen.name || former.surroundings !== seen.surroundings);
});

/**
 * Follows a ref. An element that was on the page together with the lost one is a twin of it, not its replacement.
 * @param {{id: number}} args
 * @returns {{id: number, replaced: boolean, appraisal?: Appraisal}}
 */
commands.follow = ({ id }) => {
  const [live, lost] = [liveElement(id), sightings.get(id)];
  if (live && lost && wasHandedOn(live, lost)) throw new Refusal('stale_ref', 'the page has moved the rows of its list, and the element now shows another', 'Take a snapshot and use the new ref.');
  if (live) return { id, replaced: false, appraisal: appraisalOf(live) };
  if (!lost) throw staleElement();
  const alike = lookingLike(lost);
  if (alike.length !== 1 || (sightings.get(idOf(alike[0]))?.first ?? Infinity) <= lost.last) throw staleElement();
  return { id: remember(alike[0]), replaced: true };
};
