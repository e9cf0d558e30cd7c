// Loads the driver's two bundles, and keeps V8's compiled code for them in the driver's
// folder, which saves a fifth of the time to the first page. Node.js does that by itself
// only from version 22 on. Nothing of the driver is changed, and a bundle that is no
// longer there stops the launch.
'use strict';

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { report } = require('./children.js');
const { settings } = require('./settings.js');

// By then the driver has compiled what a launch and a first page need.
const SAVE_AFTER_MS = 1200;

/**
 * Loads a bundle as require would. V8 rejects compiled code that does not fit.
 * @param {string} name
 * @returns {(() => void) | undefined} what saves its compiled code, if that has to be done
 */
function load(name) {
  const filename = require.resolve(path.join(settings.driver, 'package', 'lib', name));
  const cache = path.join(settings.driver, `${name}-${process.version}-${process.arch}.v8`);
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename, cachedData });
  const bundle = /** @type {NodeJS.Module} */ ({ id: filename, filename, exports: {}, loaded: true });
  script.runInThisContext()(bundle.exports, createRequire(filename), bundle, filename, path.dirname(filename));
  require.cache[filename] = bundle;
  return !cachedData || script.cachedDataRejected ? () => save(script, cache) : undefined;
}

/**
 * @param {vm.Script} script
 * @param {string} cache
 */
function save(script, cache) {
  const draft = `${cache}.${process.pid}`;
  try {
    fs.accessSync(settings.driver, fs.constants.W_OK);
    fs.writeFileSync(draft, script.createCachedData(), { flush: true });
    fs.renameSync(draft, cache);
  } catch {
    fs.rm(draft, { force: true }, () => {}); // A folder that is read-only or full only costs time.
  }
}

/** @returns {any} the exports of the core bundle */
function loadBundles() {
  const saves = ['utilsBundle', 'coreBundle'].map(load).filter((pending) => pending !== undefined);
  setTimeout(() => {
    for (const pending of saves) pending();
    report('compiled', process.pid);
  }, saves.length ? SAVE_AFTER_MS : 0).unref();
  return require(path.join(settings.driver, 'package', 'lib', 'coreBundle'));
}

module.exports = { loadBundles };
