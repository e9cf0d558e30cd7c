'use strict';

const fs = require('node:fs');
const path = require('node:path');

/**
 * What the service wrote for this launch.
 * @typedef {object} Settings
 * @property {string} version the driver's
 * @property {string} driver the folder of the installed driver
 * @property {string} temp
 * @property {string} executable the browser's, or empty for Playwright's own
 * @property {string} recipe stands for the launch options; empty rules out a head start
 */

/** @type {Settings} */
const settings = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));

module.exports = { settings };
