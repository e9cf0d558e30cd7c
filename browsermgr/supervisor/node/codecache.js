// Compiling the driver's two bundles is a large part of a launch, so V8's
// compiled code is kept beside them.
'use strict';

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');
const { recall, remember } = require('./memory.js');

/** @type {Map<string, vm.Script>} */
const unsaved = new Map();

/**
 * Loads a bundle as require would, but from the code that an earlier run has
 * left. V8 rejects code that does not fit.
 * @param {string} bundlePath
 */
function loadBundle(bundlePath) {
  const filename = require.resolve(bundlePath);
  const name = `${path.basename(filename, '.js')}-${process.version}-${process.arch}.v8`;
  const cachedData = recall(name);
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename, cachedData });
  const bundle = /** @type {NodeJS.Module} */ ({ id: filename, filename, exports: {}, loaded: true });
  script.runInThisContext()(bundle.exports, createRequire(filename), bundle, filename, path.dirname(filename));
  require.cache[filename] = bundle;
  if (!cachedData || script.cachedDataRejected) unsaved.set(name, script);
}

/** Saves what has been compiled so far, so it is best called after some work. */
function saveCode() {
  for (const [name, script] of unsaved) remember(name, () => script.createCachedData());
  unsaved.clear();
}

module.exports = { loadBundle, saveCode };
