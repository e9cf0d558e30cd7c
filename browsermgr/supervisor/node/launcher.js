// Runs in Node.js in place of the driver's own entry point. It ties the driver
// and its browser to the service's life, then hands over to the real driver.
'use strict';

const childProcess = require('node:child_process');
const path = require('node:path');
const { report, spawnWatched } = require('./children.js');
const { loadBundle, saveCode } = require('./codecache.js');
const { reportHandshakes } = require('./handshake.js');
const { joinFeatures } = require('./features.js');
const { collectSooner } = require('./garbage.js');
const { claimEarly, startEarly } = require('./headstart.js');
const { gatherWrites, relayDevTools } = require('./relay.js');
const { settings } = require('./settings.js');
const { takeUserAgentFromHeaders } = require('./useragent.js');

const ORPHAN_GRACE_MS = 2000;
// By then the driver has compiled what a launch and a first page need.
const SAVE_CODE_AFTER_MS = 2000;

/**
 * Stands in for child_process.spawn.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
function spawn(command, args, options) {
  const joined = joinFeatures(args);
  const child = claimEarly(command, joined) ?? spawnWatched(command, joined, options);
  const devTools = /** @type {import('node:stream').Writable | undefined} */ (child.stdio?.[3]);
  if (devTools) gatherWrites(devTools);
  // The trial launch of an installation ends before the timer does.
  return child.once('exit', (code) => code === 0 && saveCode());
}

function runDriver() {
  // A signal to the whole process group is the service's to act on: it saves state first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  report('driver', process.pid);
  for (const name of ['TMPDIR', 'TMP', 'TEMP']) process.env[name] = settings.temp;
  startEarly();
  // The input ends when the service is killed. The driver would wait 30 s for a hung browser.
  process.stdin.once('end', () => setTimeout(() => process.exit(0), ORPHAN_GRACE_MS));
  Object.assign(childProcess, { spawn });

  const driver = path.join(settings.driver, 'package');
  loadBundle(path.join(driver, 'lib', 'utilsBundle.js'));
  const core = path.join(driver, 'lib', 'coreBundle.js');
  loadBundle(core);
  takeUserAgentFromHeaders(require(core).server.BrowserContext.prototype);
  reportHandshakes(require(core));
  relayDevTools(require(core).server.DispatcherConnection.prototype);
  gatherWrites(process.stdout);
  collectSooner();
  setTimeout(saveCode, SAVE_CODE_AFTER_MS).unref();
  require(path.join(driver, 'cli.js'));
  Error.stackTraceLimit = 0; // The driver makes an error ahead of need for each command, and no stack is ever shown.
}

if (process.argv[2] === '--version') console.log(settings.version);
else runDriver();
