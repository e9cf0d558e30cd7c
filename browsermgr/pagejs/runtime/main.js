// The entry point of the runtime, which runs in an isolated world where the engine has one.

import { commands } from './commands.js';
import { createRuntime } from './core.js';

/** @param {boolean} scripts Whether the page may run scripts. */
export default (scripts) => createRuntime(commands, scripts);
