// Structured-clone values as JSON, in the encoding of Playwright's storage state. A value that it
// has no form for gets a member x, beside the nearest form that Playwright can read.

/** @typedef {any} Encoded */
/** @typedef {{bytes: number, work: (() => Promise<void>)[]}} Deferred What can only be read once the transaction is over. */

/** Thrown for a value that no script can copy out of the browser. */
export class Uncopyable extends Error {}

/** @type {Record<string, string>} */
const typedArrays = {
  i8: 'Int8Array', ui8: 'Uint8Array', ui8c: 'Uint8ClampedArray', i16: 'Int16Array', ui16: 'Uint16Array', i32: 'Int32Array',
  ui32: 'Uint32Array', f32: 'Float32Array', f64: 'Float64Array', bi64: 'BigInt64Array', bui64: 'BigUint64Array',
};
const errorTypes = ['EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];
const geometryTypes = ['DOMPoint', 'DOMPointReadOnly', 'DOMRect', 'DOMRectReadOnly', 'DOMMatrix', 'DOMMatrixReadOnly', 'DOMQuad'];

/** @type {(name: string) => any} */
const builtIn = (name) => /** @type {any} */ (globalThis)[name];
/** @type {(value: unknown) => string} */
const typeOf = (value) => Object.prototype.toString.call(value).slice(8, -1);
/** @type {(array: unknown[]) => boolean} Whether it has no holes and no named members. */
const isDense = (array) => {
  const keys = Object.keys(array);
  return keys.length === array.length && (keys.length === 0 || keys[keys.length - 1] === String(keys.length - 1));
};

/** @param {ArrayBuffer | ArrayBufferView} data */
export function toBase64(data) {
  const bytes = ArrayBuffer.isView(data) ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : new Uint8Array(data);
  let binary = '';
  for (let at = 0; at < bytes.length; at += 8192) binary += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  return btoa(binary);
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes.buffer;
}

/**
 * @param {any} value
 * @param {Set<object>} [seen]
 * @returns {boolean} Whether JSON gives the value back exactly.
 */
export function isPlain(value, seen) {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== 'object' || value === null) return value !== undefined && typeof value !== 'bigint';
  if (seen?.has(value) || !(Array.isArray(value) ? isDense(value) : typeOf(value) === 'Object')) return false;
  const visited = (seen ?? new Set()).add(value);
  return Object.values(value).every((member) => isPlain(member, visited));
}

/**
 * @param {any} value
 * @param {Deferred} deferred
 * @param {Map<object, number>} ids
 * @returns {Encoded}
 */
export function encode(value, deferred, ids = new Map()) {
  if (typeof value === 'bigint') return { bi: String(value) };
  if (Object.is(value, -0)) return { v: '-0' };
  if (value === null || typeof value !== 'object') return value !== null && isPlain(value) ? value : { v: String(value) };
  if (ids.has(value)) return { ref: ids.get(value) };
  const type = typeOf(value);
  const inner = (/** @type {unknown} */ member) => encode(member, deferred, ids);
  const newID = () => ids.set(value, ids.size + 1).size;
  const members = () => Object.keys(value).map((k) => ({ k, v: inner(value[k]) }));
  const extended = (/** @type {object} */ fields) => ({ id: newID(), o: [], x: /** @type {any} */ ({ type, ...fields }) });
  switch (type) {
    case 'Object': return { id: newID(), o: members() };
    case 'Array':
      return isDense(value) ? { id: newID(), a: value.map(inner) } : { id: newID(), o: members(), x: { type, length: value.length } };
    case 'Map': return { id: newID(), m: Array.from(value, ([k, v]) => ({ k: inner(k), v: inner(v) })) };
    case 'Set': return { id: newID(), s: Array.from(value, inner) };
    case 'Date': return { d: value.toJSON() ?? 'invalid' };
    case 'RegExp': return { r: { p: value.source, f: value.flags } };
    case 'Error': return { e: { n: value.name, m: value.message, s: value.stack ?? '' } };
    case 'ArrayBuffer': return { ab: { b: toBase64(value) } };
    case 'DataView': case 'Float16Array': return extended({ base64: toBase64(value) });
    case 'Boolean': case 'Number': case 'String': case 'BigInt': return extended({ value: inner(value.valueOf()) });
    case 'DOMException': return extended({ name: value.name, message: value.message });
    case 'ImageData':
      return extended({ value: inner(value.data), width: value.width, height: value.height, colorSpace: value.colorSpace });
    case 'Blob': case 'File': {
      const blob = extended({ mime: value.type, name: value.name, lastModified: value.lastModified });
      deferred.bytes += value.size;
      deferred.work.push(async () => { blob.x.base64 = toBase64(await value.arrayBuffer()); });
      return blob;
    }
    case 'CryptoKey': {
      if (!value.extractable) throw new Uncopyable();
      const key = extended({ value: inner(value.algorithm), usages: value.usages });
      deferred.work.push(async () => { key.x.jwk = await crypto.subtle.exportKey('jwk', value); });
      return key;
    }
    default: {
      if (geometryTypes.includes(type)) return extended({ value: inner(JSON.parse(JSON.stringify(value))) });
      const k = Object.keys(typedArrays).find((short) => typedArrays[short] === type);
      if (!k) throw new Uncopyable();
      return { ta: { b: toBase64(value), k } };
    }
  }
}

/**
 * @param {Encoded} x
 * @param {any} value The decoded x.value.
 */
function decodeExtension(x, value) {
  switch (x.type) {
    case 'Array': return new Array(x.length);
    case 'DataView': case 'Float16Array': return new (builtIn(x.type))(fromBase64(x.base64));
    case 'Boolean': case 'Number': case 'String': case 'BigInt': return Object(value);
    case 'DOMException': return new DOMException(x.message, x.name);
    case 'ImageData': return new ImageData(value, x.width, x.height, { colorSpace: x.colorSpace });
    case 'Blob': return new Blob([fromBase64(x.base64)], { type: x.mime });
    case 'File': return new File([fromBase64(x.base64)], x.name, { type: x.mime, lastModified: x.lastModified });
    case 'CryptoKey': return crypto.subtle.importKey('jwk', x.jwk, value, true, x.usages);
    default:
      if (!geometryTypes.includes(x.type)) throw new TypeError('a value has an unknown type');
      return builtIn(x.type)[`from${x.type.replace(/DOM|ReadOnly/g, '')}`](value);
  }
}

/**
 * @param {Encoded} encoded
 * @param {Map<number, unknown>} refs
 * @returns {Promise<any>}
 */
export async function decode(encoded, refs = new Map()) {
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if ('ref' in encoded) return refs.get(encoded.ref);
  if ('v' in encoded) return encoded.v === 'undefined' ? undefined : encoded.v === 'null' ? null : Number(encoded.v);
  if ('d' in encoded) return new Date(encoded.d);
  if ('bi' in encoded) return BigInt(encoded.bi);
  if ('r' in encoded) return new RegExp(encoded.r.p, encoded.r.f);
  if ('ab' in encoded) return fromBase64(encoded.ab.b);
  if ('ta' in encoded) return new (builtIn(typedArrays[encoded.ta.k]))(fromBase64(encoded.ta.b));
  if ('e' in encoded) {
    const { n: name, m: message, s: stack } = encoded.e;
    return Object.assign(new (builtIn(errorTypes.includes(name) ? name : 'Error'))(message), { name, stack });
  }
  const { x, a, m, s, o } = encoded;
  if (!(a ?? m ?? s ?? o)) throw new TypeError('a value has an unknown encoding');
  const value = x ? await decodeExtension(x, await decode(x.value, refs)) : a ? [] : m ? new Map() : s ? new Set() : {};
  refs.set(encoded.id, value);
  for (const item of a ?? []) value.push(await decode(item, refs));
  for (const item of s ?? []) value.add(await decode(item, refs));
  for (const { k, v } of m ?? []) value.set(await decode(k, refs), await decode(v, refs));
  for (const { k, v } of o ?? []) { // An assignment to __proto__ would not make a member.
    Object.defineProperty(value, k, { value: await decode(v, refs), enumerable: true, writable: true, configurable: true });
  }
  return value;
}
