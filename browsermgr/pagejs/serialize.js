/**
 * Writes a value as JSON, with a useful form for what JSON.stringify would lose.
 * It uses no method of Array, String or Object, any of which a page may have replaced.
 */
(function (/** @type {Builtins} */ builtins, /** @type {unknown} */ root) {
  const mostChars = 64 << 20;
  const mostDepth = 200;
  const quote = builtins.stringify;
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
    if (written > mostChars) throw 'its value is over 64 MiB';
    switch (typeof value) {
      case 'string': return quote(value);
      case 'boolean': case 'bigint': return `${value}`;
      case 'number': return value - value === 0 ? `${value}` : `"${value}"`;
      case 'object': break;
      default: return 'null';
    }
    if (value === null) return 'null';
    if (depth > mostDepth) throw 'its value is nested more than 200 deep';
    for (let i = 0; i < depth; i++) if (path[i] === value) throw 'its value is circular, which JSON cannot hold';
    path[depth] = value;
    if (builtins.isArray(value)) return list(value, depth);
    const tag = builtins.apply(builtins.tag, value, []);
    if (tag === '[object Error]' || tag === '[object DOMException]') return record({ name: value.name, message: value.message }, depth);
    if (tag === '[object RegExp]') return quote(`/${value.source}/${value.flags}`);
    if (tag === '[object Set]') return list([...value], depth);
    if (tag === '[object Map]') {
      /** @type {Record<string, unknown>} */
      const members = { __proto__: null };
      for (const [key, member] of value) members[typeof key === 'object' ? write(key, depth + 1) : `${key}`] = member;
      return record(members, depth);
    }
    if (tag === '[object Object]' && value.toJSON === /** @type {any} */ ({}).toJSON) return record(value, depth);
    if (typeof value.nodeType === 'number') return quote(value.outerHTML ?? value.nodeValue ?? value.nodeName);
    if (typeof value.toJSON === 'function') return write(value.toJSON(), depth + 1);
    if (typeof value.length === 'number' && value.length > -1 && tag !== '[object Window]' && tag !== '[object Storage]' && tag !== '[object History]') return list(value, depth);
    return record(value, depth);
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
});
