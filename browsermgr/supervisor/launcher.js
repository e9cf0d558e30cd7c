// Runs in Node.js in place of the driver's own entry point. It ties the driver
// and its browser to the service's life, then hands over to the real driver.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

/** @type {{version: string, driver: string, temp: string}} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));

// Chromium binds a socket some 45 bytes below its temp folder, and the path of
// a socket may have about 104.
const MAX_TEMP_BYTES = 56;
const ORPHAN_GRACE_MS = 2000;
// By then the driver has compiled what a launch and a first page need.
const CODE_CACHE_DELAY_MS = 2000;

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

/**
 * Loads one of the driver's bundles as require would, but from V8's compiled
 * code where an earlier run has left it. V8 rejects code that does not fit.
 * @param {string} name
 */
function loadBundle(name) {
  const filename = require.resolve(path.join(settings.driver, 'package', 'lib', name));
  const cacheFile = path.join(settings.driver, `${name}-${process.version}-${process.arch}.v8`);
  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename, cachedData });
  const bundle = /** @type {NodeJS.Module} */ ({ id: filename, filename, exports: {}, loaded: true });
  script.runInThisContext()(bundle.exports, createRequire(filename), bundle, filename, path.dirname(filename));
  require.cache[filename] = bundle;
  if (!cachedData || script.cachedDataRejected) setTimeout(() => saveCode(script, cacheFile), CODE_CACHE_DELAY_MS).unref();
}

/**
 * @param {vm.Script} script
 * @param {string} cacheFile
 */
function saveCode(script, cacheFile) {
  const draft = `${cacheFile}.${process.pid}`;
  try {
    fs.accessSync(settings.driver, fs.constants.W_OK);
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cacheFile);
  } catch {
    // The cache folder is read-only or full, which only costs time.
    fs.rm(draft, { force: true }, () => {});
  }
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
  loadBundle('utilsBundle.js');
  loadBundle('coreBundle.js');
  require(path.join(settings.driver, 'package', 'cli.js'));
}

if (process.argv[2] === '--version') console.log(settings.version);
else runDriver();
