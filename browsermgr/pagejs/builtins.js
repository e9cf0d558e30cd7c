/** Collects the built-ins that evaluation needs. */
(function () {
  return Object.freeze({
    // eslint-disable-next-line no-eval -- running a script is what it is kept for
    eval: globalThis.eval, parse: JSON.parse, stringify: JSON.stringify, keys: Object.keys, apply: Reflect.apply,
    isArray: Array.isArray, tag: Object.prototype.toString, slice: String.prototype.slice, lastIndexOf: String.prototype.lastIndexOf,
    wellFormed: /** @type {any} */ (String.prototype).toWellFormed, functionSource: Function.prototype.toString,
    isoDate: Date.prototype.toISOString, eachOfSet: Set.prototype.forEach, eachOfMap: Map.prototype.forEach,
    Promise, setTimeout, clearTimeout,
  });
});
