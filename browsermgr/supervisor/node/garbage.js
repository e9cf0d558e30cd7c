// On a machine with memory to spare, V8 lets old garbage pile up to several
// times what is in use before it collects any.
'use strict';

const CHECK_EVERY_MS = 2000;
const GROWTH = 1.4;

/** Has the heap collected whenever its old part has grown by much since the last time. */
function collectSooner() {
  let floor = Infinity;
  setInterval(() => {
    const spaces = require('node:v8').getHeapSpaceStatistics();
    const used = spaces.reduce((sum, space) => sum + (space.space_name.startsWith('new_') ? 0 : space.space_used_size), 0);
    floor = Math.min(floor, used);
    if (used < floor * GROWTH) return;
    floor = Infinity;
    // This starts an incremental collection.
    require('node:vm').measureMemory({ execution: 'eager' }).catch(() => {});
  }, CHECK_EVERY_MS).unref();
}

module.exports = { collectSooner };
