// Of several --enable-features or --disable-features flags Chromium heeds only
// the last, and the driver, the service and the user may each give one.
'use strict';

const FLAGS = ['--enable-features=', '--disable-features='];

/**
 * @param {string[]} args
 * @returns {string[]} The arguments with one flag of each kind, which lists the features of all.
 */
function joinFeatures(args) {
  return FLAGS.reduce((joined, flag) => {
    const lists = joined.filter((arg) => arg.startsWith(flag)).map((arg) => arg.slice(flag.length));
    return lists.length > 1 ? [flag + lists.join(','), ...joined.filter((arg) => !arg.startsWith(flag))] : joined;
  }, args);
}

module.exports = { joinFeatures };
