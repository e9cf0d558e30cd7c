// Files in the driver's folder that make the next launch faster. One that
// cannot be read or written only costs time.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { settings } = require('./settings.js');

/**
 * @param {string} name
 * @returns {Buffer | undefined}
 */
function recall(name) {
  try {
    return fs.readFileSync(path.join(settings.driver, name));
  } catch {
    return undefined;
  }
}

/**
 * @param {string} name
 * @param {() => Buffer | string} produce not called where the folder is read-only
 */
function remember(name, produce) {
  const file = path.join(settings.driver, name);
  const draft = `${file}.${process.pid}`;
  try {
    fs.accessSync(settings.driver, fs.constants.W_OK);
    fs.writeFileSync(draft, produce(), { flush: true });
    fs.renameSync(draft, file);
  } catch {
    fs.rm(draft, { force: true }, () => {});
  }
}

module.exports = { recall, remember };
