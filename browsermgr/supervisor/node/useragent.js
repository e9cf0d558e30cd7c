// The driver can change a context's user agent for all its pages, frames,
// workers and pop-ups at once, but its protocol has no message for that. So a
// User-Agent among a context's new extra headers is taken as one.
'use strict';

/** @typedef {{name: string, value: string}} Header */
/**
 * The driver's own side of a context.
 * @typedef {object} DriverContext
 * @property {(progress: unknown, headers: Header[]) => Promise<void>} setExtraHTTPHeaders
 * @property {(userAgent: string | undefined) => Promise<void>} setUserAgent
 */

/**
 * This is the only patch to the driver's insides. It stops the launch if they have changed.
 * @param {DriverContext | undefined} prototype
 */
function takeUserAgentFromHeaders(prototype) {
  // Each engine's subclass defines setUserAgent, so all that can be checked here is that the base class calls it.
  if (prototype?.setExtraHTTPHeaders?.length !== 2 || !String(prototype.constructor).includes('this.setUserAgent(')) {
    throw new Error('useragent.js does not fit this driver: BrowserContext has changed');
  }
  const { setExtraHTTPHeaders } = prototype;
  prototype.setExtraHTTPHeaders = async function (progress, headers) {
    const agent = headers.find((header) => header.name === 'User-Agent');
    await setExtraHTTPHeaders.call(this, progress, headers.filter((header) => header !== agent));
    if (agent) await this.setUserAgent(agent.value || undefined);
  };
}

module.exports = { takeUserAgentFromHeaders };
