// Text as it is shown to callers.

/** @type {(text: string | null | undefined) => string} */
const squeeze = (text) => (text ?? '').replace(/[\u200b\u00ad]/g, '').replace(/\s+/g, ' ').trim();

/** @type {(text: string, limit: number) => string} Never cuts a surrogate pair in two. */
const clip = (text, limit) => (text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '').trimEnd()}…`);

/** @type {(text: string) => string} Control characters and ANSI codes are dropped, as they are from all other text. */
const quoted = (text) => JSON.stringify(text.replace(/(?![\n\t])\p{Cc}(?:(?<!\r)\[[0-9;]*[A-Za-z])?/gu, '').toWellFormed());

/** @type {(text: string) => boolean} */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** @type {(text: string) => string} The form in which two texts count as the same. */
const comparable = (text) => squeeze(text).normalize('NFC').toLowerCase();

/** @type {(identifier: string) => string} Turns fooBar-baz into "foo bar baz". */
const wordsOf = (identifier) => squeeze(identifier.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[^\p{L}\p{N}]+/gu, ' ')).toLowerCase();

/**
 * @param {Node} root
 * @param {number} limit Reading stops once this many characters are found.
 * @param {(element: Element) => boolean} [leaveOut]
 * @returns {string} The rendered text, without the values of fields.
 */
function textOf(root, limit, leaveOut) {
  let text = '';
  /** @param {Node} node */
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) text += /** @type {Text} */ (node).data.slice(0, limit * 8).replace(/\s+/g, ' ');
    if (!isElement(node) || node.localName === 'textarea' || node.localName === 'select' || isFrame(node)) return;
    if (node !== root && (leaveOut?.(node) || isUnrendered(node) || styleOf(node).visibility !== 'visible')) return;
    const apart = node.localName === 'br' || !isInline(styleOf(node).display);
    if (apart && !text.endsWith(' ')) text += ' ';
    for (const child of childrenOf(node)) {
      if (text.length > limit * 2) return;
      read(child);
    }
    if (apart && !text.endsWith(' ')) text += ' ';
  };
  read(root);
  return clip(squeeze(text), limit);
}

/**
 * @param {Element} element
 * @param {'previousSibling' | 'nextSibling'} direction
 * @param {number} levels How many ancestors' siblings to try as well.
 * @returns {string} The nearest text on that side, unless another control stands between.
 */
function neighbourText(element, direction, levels) {
  const mostSteps = 8;
  for (let /** @type {Element | null} */ from = element; from && from !== document.body && levels-- >= 0; from = parentOf(from)) {
    for (let node = from[direction], steps = 0; node && steps < mostSteps; node = node[direction], steps++) {
      if (isElement(node) && isUnrendered(node)) continue;
      if (isElement(node) && (node.matches(FIELDS) || node.querySelector(FIELDS))) return '';
      const text = textOf(node, 60, isPressable);
      if (hasWords(text) && !(isElement(node) && isPressable(node))) return text;
    }
  }
  return '';
}
