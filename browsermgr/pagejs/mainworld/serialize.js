/**
 * Writes a value as JSON, with a useful form for what JSON.stringify would lose.
 * It uses no method of Array, String or Object, any of which a page may have replaced.
 * @param {import('./builtins.js').Builtins} builtins
 * @param {unknown} root
 */
export function serialize(builtins, root) {
  const maxChars = 64 << 20;
  const maxDepth = 200;
  const { apply } = builtins;
  /** @param {string} text */
  const quote = (text) => builtins.stringify(builtins.wellFormed ? apply(builtins.wellFormed, text, []) : text);
  /** @type {unknown[]} */
  const path = [];
  let written = 0;
  /**
   * @param {any} value
   * @param {number} depth
   * @returns {string}
   */
  const write = (value, depth) => {
    written += typeof value === 'string' ? value.length + 2 : 4;
    if (written > maxChars) throw 'its value is over 64 MiB';
    switch (typeof value) {
      case 'string': return quote(value);
      case 'boolean': case 'bigint': return `${value}`;
      case 'number': return value - value === 0 ? `${value}` : `"${value}"`;
      case 'object': break;
      default: return 'null';
    }
    if (value === null) return 'null';
    if (depth > maxDepth) throw 'its value is nested more than 200 deep';
    for (let i = 0; i < depth; i++) if (path[i] === value) throw 'its value is circular, which JSON cannot hold';
    path[depth] = value;
    if (builtins.isArray(value)) return list(value, depth);
    const tag = apply(builtins.tag, value, []);
    switch (tag) {
      case '[object Object]': return typeof value.toJSON === 'function' && value.toJSON !== /** @type {any} */ ({}).toJSON
        ? write(value.toJSON(), depth + 1) : record(value, depth);
      case '[object Error]': case '[object DOMException]': return record({ name: value.name, message: value.message }, depth);
      case '[object RegExp]': return quote(`/${value.source}/${value.flags}`);
      case '[object Date]': return +value - +value === 0 ? quote(apply(builtins.isoDate, value, [])) : 'null';
      case '[object Set]': return list(contents(builtins.eachOfSet, value), depth);
      case '[object Map]': return map(value, depth);
      case '[object ArrayBuffer]': return list(new Uint8Array(value), depth);
      case '[object Storage]': case '[object DOMStringMap]': return record(value, depth);
      case '[object Window]': case '[object Promise]': return quote(tag);
      default: return platformObject(value, tag, depth);
    }
  };
  /** @type {(value: any, tag: string, depth: number) => string} */
  const platformObject = (value, tag, depth) => {
    if (typeof value.nodeType === 'number') return quote(`${value.outerHTML ?? value.nodeValue ?? value.nodeName}`);
    if (typeof value.toJSON === 'function' && value.toJSON !== /** @type {any} */ ({}).toJSON) return write(value.toJSON(), depth + 1);
    const indexed = tag !== '[object History]' && tag !== '[object CSSStyleDeclaration]' && tag !== '[object CSSStyleProperties]';
    if (indexed && typeof value.length === 'number') return list(value, depth);
    return inherited(value, depth);
  };
  // A function of its own, since readonly refuses any function that holds a for-in loop.
  /** @type {(value: any, depth: number) => string} Leaves out members that are objects, which lead on to the whole page. */
  const inherited = (value, depth) => {
    /** @type {Record<string, unknown>} */
    const members = { __proto__: null };
    for (const name in value) if (typeof value[name] !== 'object' && !(name[0] <= '9')) members[name] = value[name];
    return record(members, depth);
  };
  /** @type {(forEach: Function, collection: unknown, pairs?: boolean) => any[]} */
  const contents = (forEach, collection, pairs) => {
    /** @type {unknown[]} */
    const items = [];
    apply(forEach, collection, [(/** @type {unknown} */ member, /** @type {unknown} */ key) => { items[items.length] = pairs
      ? [key, member] : member; }]);
    return items;
  };
  /** @type {(value: unknown, depth: number) => string} An object if that keeps every key apart, or else pairs. */
  const map = (value, depth) => {
    const pairs = contents(builtins.eachOfMap, value, true);
    /** @type {Record<string, unknown>} */
    const members = { __proto__: null };
    for (let i = 0; i < pairs.length; i++) {
      const key = pairs[i][0];
      if ((typeof key !== 'string' && typeof key !== 'number') || key in members) return list(pairs, depth);
      members[key] = pairs[i][1];
    }
    return record(members, depth);
  };
  /** @type {(items: ArrayLike<unknown>, depth: number) => string} */
  const list = (items, depth) => {
    let out = '';
    for (let i = 0; i < items.length; i++) out += (i ? ',' : '') + write(items[i], depth + 1);
    return `[${out}]`;
  };
  /** @type {(members: Record<string, unknown>, depth: number) => string} */
  const record = (members, depth) => {
    const names = builtins.keys(members);
    let out = '';
    for (let i = 0; i < names.length; i++) {
      const member = members[names[i]];
      if (member !== undefined && typeof member !== 'function') out += `${out ? ',' : ''}${quote(names[i])}:${write(member, depth + 1)}`;
    }
    return `{${out}}`;
  };
  return write(root, 0);
}
