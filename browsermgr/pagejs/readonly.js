/** Runs a caller's script while the engine checks for side effects, and replies as evaluate.js does. */
(function (/** @type {Builtins} */ builtins, /** @type {Serialize} */ serialize,
  /** @type {(args: unknown, element?: Element) => unknown} */ script,
  /** @type {string} */ encodedArgs, /** @type {Element | undefined} */ element) {
  const args = encodedArgs ? builtins.parse(encodedArgs) : undefined;
  let value = script(args, element);
  if (typeof value === 'function') value = element ? value(element, args) : value(args);
  if (value instanceof builtins.Promise) return '!readonly cannot wait for a promise';
  return `=${serialize(builtins, value)}`;
});
