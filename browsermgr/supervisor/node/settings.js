'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * What the service wrote for this launch.
 * @typedef {object} Settings
 * @property {string} version the driver's
 * @property {string} driver the folder of the installed driver
 * @property {string} temp
 * @property {string} browserPidFile holds the process id of a browser that the service started
 * @property {string[]} withheld the environment variables that neither the driver nor a browser may have
 */

/** @type {Settings} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));

module.exports = { settings };
