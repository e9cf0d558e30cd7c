// Runs in Node.js in place of the driver's own entry point. It ties the driver
// and its browser to the service's life, then hands over to the real driver.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

/** @type {{version: string, driver: string, temp: string}} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));

// Chromium binds a socket some 45 bytes below its temp folder, and the path of
// a socket may have about 104.
const MAX_TEMP_BYTES = 56;
const ORPHAN_GRACE_MS = 2000;

/**
 * Tells the service of a process, so that it can end it by its id.
 * @param {'driver' | 'spawned' | 'exited'} event
 * @param {number} pid
 */
function report(event, pid) {
  try {
    fs.writeSync(2, `browserd-launcher ${event} ${pid}\n`);
  } catch {
    // The service is gone.
  }
}

/** Reports each process that the driver starts, and lets none outlive its leader. */
function watchChildren() {
  const spawn = childProcess.spawn;
  /**
   * @param {string} command
   * @param {string[]} args
   * @param {import('node:child_process').SpawnOptions} options
   */
  function watchedSpawn(command, args, options) {
    if (options?.detached && Buffer.byteLength(settings.temp) > MAX_TEMP_BYTES) {
      options = { ...options, cwd: settings.temp, env: { ...(options.env ?? process.env), TMPDIR: '.' } };
    }
    const child = spawn(command, args, options);
    const pid = child.pid;
    if (pid === undefined) return child;
    report('spawned', pid);
    child.once('exit', () => {
      try {
        if (options?.detached) process.kill(-pid, 'SIGKILL');
      } catch {
        // Its process group is empty already.
      }
      report('exited', pid);
    });
    return child;
  }
  Object.assign(childProcess, { spawn: watchedSpawn });
}

function runDriver() {
  // A signal to the whole process group is the service's to act on: it saves state first.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  report('driver', process.pid);
  // The input ends when the service is killed. The driver would give a hung
  // browser 30 s; on exit it kills it.
  process.stdin.once('end', () => setTimeout(() => process.exit(0), ORPHAN_GRACE_MS));
  for (const name of ['TMPDIR', 'TMP', 'TEMP']) process.env[name] = settings.temp;
  watchChildren();
  require(path.join(settings.driver, 'package', 'cli.js'));
}

if (process.argv[2] === '--version') console.log(settings.version);
else runDriver();
