/**
 * @typedef {object} Builtins Built-ins as they were before the page's scripts ran.
 * @property {(source: string) => any} eval
 * @property {(text: string) => any} parse
 * @property {(value: unknown) => string} stringify
 * @property {(value: object) => string[]} keys
 * @property {(target: Function, self: unknown, args: unknown[]) => any} apply
 * @property {(value: unknown) => boolean} isArray
 * @property {Function} tag
 * @property {Function} slice
 * @property {Function} lastIndexOf
 * @property {Function | undefined} wellFormed
 * @property {Function} functionSource
 * @property {Function} isoDate
 * @property {Function} eachOfSet
 * @property {Function} eachOfMap
 * @property {PromiseConstructor} Promise
 * @property {(callback: () => void, ms: number) => number} setTimeout
 * @property {(timer: number) => void} clearTimeout
 */

/** Collects the built-ins that evaluation needs. */
(function () {
  return Object.freeze({
    eval: globalThis.eval, parse: JSON.parse, stringify: JSON.stringify, keys: Object.keys, apply: Reflect.apply,
    isArray: Array.isArray, tag: Object.prototype.toString, slice: String.prototype.slice, lastIndexOf: String.prototype.lastIndexOf,
    wellFormed: /** @type {any} */ (String.prototype).toWellFormed, functionSource: Function.prototype.toString,
    isoDate: Date.prototype.toISOString, eachOfSet: Set.prototype.forEach, eachOfMap: Map.prototype.forEach,
    Promise, setTimeout, clearTimeout,
  });
});
