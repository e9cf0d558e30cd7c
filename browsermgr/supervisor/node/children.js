// Starts processes for the driver, so that none can outlive the service.
'use strict';

const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { settings } = require('./settings.js');

// Chromium binds a socket some 45 bytes below its temp folder, and the path of
// a socket may have about 104.
const MAX_TEMP_BYTES = 56;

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
  if (options.detached && Buffer.byteLength(settings.temp) > MAX_TEMP_BYTES) {
    options = { ...options, cwd: settings.temp, env: { ...(options.env ?? process.env), TMPDIR: '.' } };
  }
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

module.exports = { report, spawnWatched };
