/** @typedef {ReturnType<typeof collectBuiltins>} Builtins */

/** @returns {Builtins} The built-ins that the prelude saved, or the present ones in a document that it did not reach. */
export const savedBuiltins = () => /** @type {any} */ (globalThis).__browserd ?? collectBuiltins();

/** Collects the built-ins that evaluation needs, since the page may replace them later. */
export function collectBuiltins() {
  return Object.freeze({
    // eslint-disable-next-line no-eval -- running a script is what it is kept for
    eval: globalThis.eval, parse: JSON.parse, stringify: JSON.stringify, keys: Object.keys,
    apply: /** @type {(target: Function, self: unknown, args: unknown[]) => any} */ (Reflect.apply),
    isArray: Array.isArray, tag: Object.prototype.toString, slice: String.prototype.slice, lastIndexOf: String.prototype.lastIndexOf,
    wellFormed: /** @type {any} */ (String.prototype).toWellFormed, functionSource: Function.prototype.toString,
    isoDate: Date.prototype.toISOString, eachOfSet: Set.prototype.forEach, eachOfMap: Map.prototype.forEach,
    Promise, setTimeout, clearTimeout,
  });
}
