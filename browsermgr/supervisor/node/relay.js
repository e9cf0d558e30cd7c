// Most of what the service sends is DevTools commands, which need none of the
// driver's validation, tracing or progress keeping. These shortcuts leave the
// order of replies and events as it is.
'use strict';

/**
 * @typedef {{id: string, guid: string, method: string, params: {method: string, params?: object}}} Call
 * @typedef {{_type: string, _object: {_send: (method: string, params?: object) => Promise<unknown>}}} Dispatcher
 *
 * The driver's end of the pipe to the service.
 * @typedef {object} Connection
 * @property {(call: Call) => Promise<void>} dispatch
 * @property {(message: object) => void} onmessage
 * @property {Map<string, Dispatcher>} _dispatcherByGuid
 */

/** @param {Error & {type?: string}} failure */
function asDriverError({ type, message }) {
  return { error: { name: type === 'closed' ? 'TargetClosedError' : 'Error', message: type === 'crashed' ? 'Target crashed' : message, stack: '' } };
}

/** @param {Connection} prototype */
function relayDevTools(prototype) {
  const { dispatch } = prototype;
  prototype.dispatch = function (call) {
    const { id, guid, method, params } = call;
    const session = method === 'send' ? this._dispatcherByGuid.get(guid) : undefined;
    if (session?._type !== 'CDPSession') return dispatch.call(this, call);
    return session._object._send(params.method, params.params ?? undefined).then(
      (result) => this.onmessage({ id, result: { result } }),
      (failure) => this.onmessage({ id, error: asDriverError(failure) }),
    );
  };
}

/**
 * The driver writes each message in two parts, and each write wakes the reader. This makes one write of all that a turn of the event loop has to say.
 * @param {import('node:stream').Writable} pipe
 */
function gatherWrites(pipe) {
  const { write } = pipe;
  pipe.write = (/** @type {any[]} */ ...args) => {
    if (!pipe.writableCorked) {
      pipe.cork();
      setImmediate(() => pipe.uncork());
    }
    return Reflect.apply(write, pipe, args);
  };
}

module.exports = { gatherWrites, relayDevTools };
