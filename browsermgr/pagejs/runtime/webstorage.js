// Web storage, for checkpoints.

/** @type {(storage: Storage) => Record<string, string | null>} An item may be named length or getItem, so none is read as a property. */
const storedItems = (storage) => Object.fromEntries(Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '').map((name) => [name, storage.getItem(name)]));

/** @returns {object} Without the storage, for a document that may not have any. */
commands.webStorage = () => {
  try {
    return { origin: location.origin, local: storedItems(localStorage), session: storedItems(sessionStorage) };
  } catch {
    return {};
  }
};

/** @param {Record<string, string>} items */
commands.restoreSession = (items) => {
  for (const [name, value] of Object.entries(items)) sessionStorage.setItem(name, value);
};
