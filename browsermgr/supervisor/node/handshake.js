// The driver sees a WebSocket's handshake but has no event that tells a client.
// This sends it on as a marked socket error, which package capture takes apart.
'use strict';

const MARK = 'browserd-handshake:';

/** @typedef {{name: string, value: string}[]} Headers */

/**
 * The driver's end of an object that the client sees.
 * @typedef {object} Dispatcher
 * @property {(event: string, params: any) => void} _dispatchEvent
 * @property {(event: string, listener: (details: {status?: number, headers: Headers}) => void) => void} addObjectListener
 */

/** @param {Headers} headers */
function byName(headers) {
  const joined = new Map();
  for (const { name, value } of headers) {
    const key = name.toLowerCase();
    joined.set(key, joined.has(key) ? `${joined.get(key)}${key === 'set-cookie' ? '\n' : ', '}${value}` : value);
  }
  return Object.fromEntries(joined);
}

/** @param {Dispatcher} socket */
function follow(socket) {
  const send = (/** @type {object} */ report) => socket._dispatchEvent('socketError', { error: MARK + JSON.stringify(report) });
  socket.addObjectListener('request', ({ headers }) => send({ requestHeaders: byName(headers) }));
  socket.addObjectListener('response', ({ status, headers }) => send({ status, responseHeaders: byName(headers) }));
}

/** @param {{server: {PageDispatcher: {prototype: Dispatcher}}}} core the exports of the driver's core bundle */
function reportHandshakes(core) {
  const pages = core.server.PageDispatcher.prototype;
  const dispatch = pages._dispatchEvent;
  pages._dispatchEvent = function (event, params) {
    dispatch.call(this, event, params);
    if (event === 'webSocket') follow(params.webSocket);
  };
}

module.exports = { reportHandshakes };
