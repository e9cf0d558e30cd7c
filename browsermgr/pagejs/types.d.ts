// Types that several scripts share. tsc reads a @typedef that stands before a
// parenthesised function twice, so they cannot live in those scripts.

/** Built-ins as they were before the page's scripts ran. */
interface Builtins {
  eval: (source: string) => any;
  parse: (text: string) => any;
  stringify: (value: unknown) => string;
  keys: (value: object) => string[];
  apply: (target: Function, self: unknown, args: unknown[]) => any;
  isArray: (value: unknown) => boolean;
  tag: () => string;
  slice: Function;
  lastIndexOf: Function;
  functionSource: Function;
  isoDate: Function;
  eachOfSet: Function;
  eachOfMap: Function;
  wellFormed: Function | undefined;
  Promise: PromiseConstructor;
  setTimeout: (callback: () => void, ms: number) => number;
  clearTimeout: (timer: number) => void;
}

type Serialize = (builtins: Builtins, value: unknown) => string;
