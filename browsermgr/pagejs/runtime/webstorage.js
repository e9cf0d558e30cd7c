// Web storage, for checkpoints and the storage methods.

import { CommandError } from './core.js';

/** @type {(storage: Storage) => Record<string, string | null>} An item may be named length or getItem, so none is read as a property. */
const storedItems = (storage) => Object.fromEntries(Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '')
  .map((name) => [name, storage.getItem(name)]));

/** @returns {object} Without the storage, for a document that may not have any. */
export const webStorage = () => {
  try {
    return { origin: location.origin, local: storedItems(localStorage), session: storedItems(sessionStorage) };
  } catch {
    return {};
  }
};

/**
 * @param {{local: {name: string, value: string}[] | null, session: Record<string, string> | null}} args
 * @returns {boolean} Whether the browser took all of it.
 */
export const restoreStorage = ({ local, session }) => {
  try {
    for (const { name, value } of local ?? []) localStorage.setItem(name, value);
    for (const [name, value] of Object.entries(session ?? {})) sessionStorage.setItem(name, value);
    return true;
  } catch {
    return false;
  }
};

/**
 * @param {string} area
 * @returns {Storage}
 */
function storageArea(area) {
  try {
    return area === 'session' ? sessionStorage : localStorage;
  } catch {
    throw new CommandError('unsupported', 'this page has no web storage', 'Go to a page of the site first.');
  }
}

/** @param {{area: string}} args */
export const readStorage = ({ area }) => ({ origin: location.origin, items: storedItems(storageArea(area)) });

/** @param {{area: string, items: [string, string][]}} args All of the items are stored, or none. */
export const writeStorage = ({ area, items }) => {
  const storage = storageArea(area);
  const before = items.map(([name]) => ({ name, value: storage.getItem(name) }));
  try {
    for (const [name, value] of items) storage.setItem(name, value);
  } catch {
    for (const { name } of before) storage.removeItem(name);
    for (const { name, value } of before) if (value !== null) storage.setItem(name, value);
    throw new CommandError('too_large', 'the items do not fit the storage quota of the origin, so none was stored',
      'Store less, or make room with storage.clear.');
  }
};

/**
 * @param {{area: string, keys: string[] | null}} args
 * @returns {number} How many items were removed.
 */
export const clearStorage = ({ area, keys }) => {
  const storage = storageArea(area);
  const before = storage.length;
  if (!keys) storage.clear();
  for (const name of keys ?? []) storage.removeItem(name);
  return before - storage.length;
};
