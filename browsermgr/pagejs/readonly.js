/** Runs a caller's script while the engine checks for side effects, and replies as evaluate.js does. */
(function (/** @type {Serialize} */ serialize, /** @type {(args: unknown, element?: Element) => unknown} */ script,
  /** @type {string} */ encodedArgs, /** @type {Element | undefined} */ element) {
  /** @type {Builtins} */
  const builtins = /** @type {any} */ (globalThis).__browserd ?? {
    parse: JSON.parse, stringify: JSON.stringify, keys: Object.keys, apply: Reflect.apply, isArray: Array.isArray, tag: Object.prototype.toString,
  };
  const args = encodedArgs ? builtins.parse(encodedArgs) : undefined;
  let value = script(args, element);
  if (typeof value === 'function') value = element ? value(element, args) : value(args);
  return `=${serialize(builtins, value)}`;
});
