// Runs in Node.js in place of the driver's own entry point. It ties the driver
// and the browser to the service's life, then hands over to the real driver.
'use strict';

const childProcess = require('node:child_process');
const path = require('node:path');
const { loadBundles } = require('./bundles.js');
const { killServiceBrowserOnExit, report, spawnWatched } = require('./children.js');
const { collectSooner } = require('./garbage.js');
const { settings } = require('./settings.js');
const { takeUserAgentFromHeaders } = require('./useragent.js');

const ORPHAN_GRACE_MS = 2000;

function runDriver() {
  // A signal to the whole process group is the service's to act on: it saves state first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  report('driver', process.pid);
  for (const name of settings.withheld) delete process.env[name];
  for (const name of ['TMPDIR', 'TMP', 'TEMP']) process.env[name] = settings.temp;
  killServiceBrowserOnExit();
  // The input ends when the service is killed. The driver would wait 30 s for a hung browser.
  process.stdin.once('end', () => setTimeout(() => process.exit(0), ORPHAN_GRACE_MS));
  Object.assign(childProcess, { spawn: spawnWatched });

  takeUserAgentFromHeaders(loadBundles().server?.BrowserContext?.prototype);
  collectSooner();
  require(path.join(settings.driver, 'package', 'cli.js'));
  Error.stackTraceLimit = 0; // The driver makes an error ahead of need for each command, and no stack is ever shown.
}

if (process.argv[2] === '--version') console.log(settings.version);
else runDriver();
