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

/** @param {DriverContext} prototype */
function takeUserAgentFromHeaders(prototype) {
  const { setExtraHTTPHeaders } = prototype;
  prototype.setExtraHTTPHeaders = async function (progress, headers) {
    const agent = headers.find((header) => header.name === 'User-Agent');
    await setExtraHTTPHeaders.call(this, progress, headers.filter((header) => header !== agent));
    if (agent) await this.setUserAgent(agent.value || undefined);
  };
}

module.exports = { takeUserAgentFromHeaders };
