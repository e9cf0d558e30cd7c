import { savedBuiltins } from './builtins.js';
import { serialize } from './serialize.js';

/**
 * Runs a caller's script exactly once and replies with "=" and its value as JSON,
 * or "!" and what it threw. How to read the script is settled by compiling it, not by running it.
 * @param {string} source
 * @param {string} encodedArgs
 * @param {Element | undefined} element
 * @param {number} timeout How many milliseconds a promise may stay pending.
 */
export default async function evaluate(source, encodedArgs, element, timeout) {
  const builtins = savedBuiltins();
  const { eval: run, setTimeout: schedule, clearTimeout: unschedule } = builtins;
  /** @param {string} code */
  const compiles = (code) => {
    try {
      run(`throw 0; {${code}\n}`);
    } catch (thrown) {
      return thrown === 0;
    }
    return false;
  };
  /**
   * Whether the script is this function, written out or named, and does not merely assign or make it.
   * @param {Function} candidate
   */
  const isTheScript = (candidate) => {
    /** @param {string} part */
    const find = (part) => builtins.apply(builtins.lastIndexOf, source, [part]);
    let at = find(builtins.apply(builtins.functionSource, candidate, []));
    if (at < 0) return find('=') < 0 && find('(') < 0;
    while (at > 0 && source[at - 1] <= ' ') at--;
    return source[at - 1] !== '=';
  };
  let timer = 0;
  try {
    const args = encodedArgs ? builtins.parse(encodedArgs) : undefined;
    let end = source.length;
    while (end > 0 && (source[end - 1] === ';' || source[end - 1] <= ' ')) end--;
    const expression = builtins.apply(builtins.slice, source, [0, end]);
    const asExpression = `(async (args, element) => (${expression}\n))`;
    /** @type {any} */
    let value;
    if (compiles(asExpression)) value = run(asExpression)(args, element);
    else if (compiles(source)) value = run(`(function (args, element, eval) { return eval(arguments[3]); })`)(args, element, run, source);
    else value = run(`(async (args, element) => {${source}\n})`)(args, element);
    const outcome = await new builtins.Promise((resolve, reject) => {
      timer = schedule(() => reject('its promise never settled'), timeout);
      (async () => {
        try {
          value = await value;
          if (typeof value === 'function' && isTheScript(value)) value = await (element ? value(element, args) : value(args));
          resolve(serialize(builtins, value));
        } catch (thrown) {
          reject(thrown);
        }
      })();
    });
    return `=${outcome}`;
  } catch (/** @type {any} */ thrown) {
    if (thrown?.message !== undefined) return `!${thrown.name ?? 'Error'}: ${thrown.message}`;
    return `!${typeof thrown === 'string' ? thrown : serialize(builtins, thrown)}`;
  } finally {
    unschedule(timer);
  }
}
