// Loading the driver and starting Chromium each take a few hundred
// milliseconds. To have them overlap, the browser is started first, with the
// arguments that the driver chose last time for the same launch options, and
// is handed over only if the driver then asks for exactly those.
'use strict';

const path = require('node:path');
const { spawnWatched } = require('./children.js');
const { recall, remember } = require('./memory.js');
const { settings } = require('./settings.js');

// The one argument that differs between launches: it names a new, empty folder.
const PROFILE = '--user-data-dir=';
const name = `arguments-${settings.recipe}`;

/** @type {{child: import('node:child_process').ChildProcess, args: string} | undefined} */
let early;

function startEarly() {
  const args = settings.recipe && recall(name)?.toString();
  if (!args) return;
  const profile = PROFILE + path.join(settings.temp, 'profile');
  const child = spawnWatched(settings.executable, args.split('\n').map((arg) => (arg === PROFILE ? profile : arg)), {
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  // The driver meets the same error when it starts its own, and reports it.
  for (const source of [child, ...child.stdio]) source?.on('error', () => {});
  early = { child, args };
}

/**
 * Returns the early browser if it is alive and is what the driver asks for.
 * @param {string} command
 * @param {string[]} wanted
 */
function claimEarly(command, wanted) {
  if (!settings.recipe || command !== settings.executable) return undefined;
  const args = wanted.map((arg) => (arg.startsWith(PROFILE) ? PROFILE : arg)).join('\n');
  const offered = early;
  early = undefined;
  if (offered?.args !== args) remember(name, () => args);
  else if (offered.child.exitCode === null && offered.child.signalCode === null) return offered.child;
  offered?.child.kill('SIGKILL');
  return undefined;
}

module.exports = { claimEarly, startEarly };
