import { savedBuiltins } from './builtins.js';
import { pureReads } from './purereads.js';
import { serialize } from './serialize.js';

/**
 * Runs a caller's script while the engine checks for side effects, and replies as evaluate.js does.
 * @param {(args: unknown, element: Element | undefined, reads: ReturnType<typeof pureReads>) => unknown} script
 * @param {string} encodedArgs
 * @param {Element | undefined} element
 */
export default function evaluateReadOnly(script, encodedArgs, element) {
  const builtins = savedBuiltins();
  const args = encodedArgs ? builtins.parse(encodedArgs) : undefined;
  let value = script(args, element, pureReads());
  if (typeof value === 'function') value = element ? value(element, args) : value(args);
  if (value instanceof builtins.Promise) return '!readonly cannot wait for a promise';
  return `=${serialize(builtins, value)}`;
}
