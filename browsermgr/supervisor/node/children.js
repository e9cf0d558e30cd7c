// Sees to it that no browser outlives the service, whether the driver or the service started it.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { settings } = require('./settings.js');

/**
 * Tells the service of a process, so that it can end it by its id or wait for it.
 * @param {'driver' | 'compiled' | 'spawned' | 'exited'} event
 * @param {number} pid
 */
function report(event, pid) {
  try {
    fs.writeSync(2, `browserd-launcher ${event} ${pid}\n`);
  } catch {
    // The service is gone.
  }
}

/** @param {number} leader */
function killGroup(leader) {
  try {
    process.kill(-leader, 'SIGKILL');
  } catch {
    // It is empty already.
  }
}

/**
 * Like spawn. A detached child leads a process group, which ends when it or the driver does.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} options
 */
function spawnWatched(command, args, options = {}) {
  const child = spawn(command, args, options);
  const pid = child.pid;
  if (pid === undefined) return child;
  const endGroup = () => options.detached && killGroup(pid);
  report('spawned', pid);
  process.once('exit', endGroup);
  child.once('exit', () => {
    process.off('exit', endGroup);
    endGroup();
    report('exited', pid);
  });
  return child;
}

/** A killed service cannot end the Chromium that it started, and a frozen one does not notice its pipe close. */
function killServiceBrowserOnExit() {
  process.once('exit', () => {
    const pid = fs.existsSync(settings.browserPidFile) ? Number(fs.readFileSync(settings.browserPidFile, 'utf8')) : 0;
    if (pid > 1) killGroup(pid);
  });
}

module.exports = { killServiceBrowserOnExit, report, spawnWatched };
