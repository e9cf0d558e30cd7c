// Reads that Chromium's check for side effects refuses, made of others that it allows. They run under
// that check too. Where one cannot give the exact answer, it calls the browser's own and is refused.

/** @typedef {[(receiver: any) => boolean, (receiver: any, ...args: any[]) => unknown]} Read Whether it applies, and the read. */

/** @type {(node: Node) => Node[]} The node and its ancestors, the root first. */
function pathOf(node) {
  const path = [];
  for (let /** @type {Node | null} */ at = node; at; at = at.parentNode) path[path.length] = at;
  return path.reverse();
}

/** @type {(text: unknown) => string} As CSS.escape. */
const escapeForCSS = (text) => [...`${text}`].map((character, index, all) => {
  const code = character.charCodeAt(0);
  if (code === 0) return '\ufffd';
  if (code < 32 || code === 127 || (/\d/.test(character) && index === (all[0] === '-' ? 1 : 0))) return `\\${code.toString(16)} `;
  return code > 127 || (/[\w-]/.test(character) && `${text}` !== '-') ? character : `\\${character}`;
}).join('');

/** @type {(a: Node, b: Node) => number} As compareDocumentPosition. */
function comparePositions(a, b) {
  const [PRECEDING, FOLLOWING, CONTAINS, CONTAINED_BY] = [2, 4, 8, 16];
  if (a === b) return 0;
  const [toA, toB] = [pathOf(a), pathOf(b)];
  if (toA[0] !== toB[0]) return a.compareDocumentPosition(b);
  const fork = toA.findIndex((node, depth) => node !== toB[depth]);
  if (fork < 0) return CONTAINED_BY | FOLLOWING;
  if (fork === toB.length) return CONTAINS | PRECEDING;
  for (let next = toA[fork].nextSibling; next; next = next.nextSibling) if (next === toB[fork]) return FOLLOWING;
  return PRECEDING;
}

/**
 * @returns {(receiver: any, name: string) => unknown} A function that gives an object whose method of that name does what the
 *   receiver's does. Any other receiver, such as a library's object with a method of the same name, is given back.
 */
export function pureReads() {
  /** @type {Map<Node, Map<string, Set<Element>>>} The page cannot change during the script. */
  const known = new Map();
  /** @type {(element: Element, selector: string) => boolean} */
  const matches = (element, selector) => {
    const root = /** @type {Element} */ (pathOf(element)[0]);
    if (root === element || /:scope|&/i.test(`${selector}`.replace(/"[^"]*"|'[^']*'/g, ''))) return element.matches(selector);
    const found = known.get(root) ?? new Map();
    known.set(root, found);
    if (!found.has(selector)) found.set(selector, new Set(root.querySelectorAll(selector)));
    return found.get(selector).has(element);
  };
  /** @type {Record<string, Read>} */
  const reads = {
    getElementById: [(root) => root instanceof Document || root instanceof DocumentFragment,
      (root, id) => (`${id}` === '' ? null : root.querySelector(`[id=${escapeForCSS(id)}]`))],
    matches: [(element) => element instanceof Element, matches],
    webkitMatchesSelector: [(element) => element instanceof Element, matches],
    closest: [(element) => element instanceof Element, (element, selector) => {
      let at = element;
      while (at && !matches(at, selector)) at = at.parentElement;
      return at;
    }],
    getRootNode: [(node) => node instanceof Node, (node, options) => {
      let root = pathOf(node)[0];
      while (options?.composed && root instanceof ShadowRoot) root = pathOf(root.host)[0];
      return root;
    }],
    isSameNode: [(node) => node instanceof Node, (node, other) => node === other],
    compareDocumentPosition: [(node) => node instanceof Node, comparePositions],
    getAttributeNode: [(element) => element instanceof Element, (element, name) => element.attributes.getNamedItem(name)],
    namedItem: [(list) => list instanceof HTMLCollection,
      (list, name) => (name in Object.getPrototypeOf(list) || /^\d+$/.test(name) ? list.namedItem(name) : list[name] ?? null)],
    item: [(select) => select instanceof HTMLSelectElement, (select, index) => select.options.item(index)],
    getPropertyValue: [(style) => style instanceof CSSStyleDeclaration,
      (style, name) => (/^-?[a-z][a-z-]*$/.test(name) && typeof style[name] === 'string' ? style[name] : style.getPropertyValue(name))],
    escape: [(namespace) => namespace === CSS, (_, text) => escapeForCSS(text)],
    toString: /** @type {Read} */ ([(address) => address === location, (address) => address.href]),
    fromEntries: [(constructor) => constructor === Object, (_, entries) => {
      /** @type {Record<string, unknown>} */
      const object = {};
      const pairs = [...entries];
      if (pairs.some((pair) => `${pair[0]}` === '__proto__')) return Object.fromEntries(pairs);
      for (const pair of pairs) object[pair[0]] = pair[1];
      return object;
    }],
  };
  return (receiver, name) => {
    const [applies, read] = reads[name];
    return applies(receiver) ? { [name]: (/** @type {unknown[]} */ ...args) => read(receiver, ...args) } : receiver;
  };
}
