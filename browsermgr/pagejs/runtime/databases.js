// An origin's IndexedDB and private file system, in the form of Playwright's storage state.

import { Uncopyable, decode, encode, fromBase64, isPlain, toBase64 } from './clonecodec.js';

/** @typedef {{keyPath?: string, keyPathArray?: string[]}} KeyPath */
/** @typedef {{key?: any, keyEncoded?: any, value?: any, valueEncoded?: any}} SavedRecord */
/** @typedef {KeyPath & {name: string, multiEntry: boolean, unique: boolean}} SavedIndex */
/** @typedef {{indexes: SavedIndex[], records: SavedRecord[]}} StoreContent */
/** @typedef {KeyPath & StoreContent & {name: string, autoIncrement: boolean, nextKey?: number}} SavedStore */
/** @typedef {{name: string, version: number, stores: SavedStore[]}} SavedDatabase */
/** @typedef {{path: string, type: string, base64?: string}} SavedFile */
/** @typedef {import('./clonecodec.js').Deferred & {limit: number, uncopyable: number}} Reading */

class OverLimit extends Error {}

/** Records are fetched in batches that grow to this size, so that large ones reach the limit early. */
const maxBatch = 4096;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @type {(reading: Reading, bytes: number) => void} */
const spend = (reading, bytes) => {
  reading.bytes += bytes;
  if (reading.bytes > reading.limit) throw new OverLimit();
};

/** @type {(source: {keyPath: string | string[] | null}) => KeyPath} */
const keyPathOf = ({ keyPath }) => (keyPath === null ? {} : typeof keyPath === 'string' ? { keyPath } : { keyPathArray: [...keyPath] });

/**
 * @param {IDBObjectStore} store
 * @param {Reading} reading
 * @returns {Promise<SavedStore>}
 */
async function readStore(store, reading) {
  const indexes = Array.from(store.indexNames, (name) => store.index(name))
    .map((index) => ({ name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
  /** @type {(name: string, value: unknown) => SavedRecord} */
  const field = (name, value) => (isPlain(value) ? { [name]: value } : { [`${name}Encoded`]: encode(value, reading) });
  /** @type {SavedRecord[]} */
  const records = [];
  for (let range = null, count = 16; ; count = Math.min(count * 2, maxBatch)) {
    /** @type {[IDBValidKey[], unknown[]]} */
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys(range, count)), resultOf(store.getAll(range, count))]);
    const batch = keys.flatMap((key, at) => {
      try {
        return { ...(store.keyPath === null && field('key', key)), ...field('value', values[at]) };
      } catch (thrown) {
        if (!(thrown instanceof Uncopyable)) throw thrown;
        reading.uncopyable++;
        return [];
      }
    });
    spend(reading, JSON.stringify(batch).length);
    records.push(...batch);
    if (keys.length < count) return { name: store.name, records, indexes, autoIncrement: store.autoIncrement, ...keyPathOf(store) };
    range = IDBKeyRange.lowerBound(keys[count - 1], true);
  }
}

/**
 * A key generator can only be read by using it, so this adds a record and takes that back.
 * @param {IDBDatabase} db
 * @param {string} name
 * @returns {Promise<number>}
 */
function nextKeyOf(db, name) {
  const transaction = db.transaction(name, 'readwrite');
  const request = transaction.objectStore(name).add({});
  return new Promise((resolve, reject) => {
    request.onsuccess = () => {
      resolve(Number(request.result));
      transaction.abort();
    };
    const exhausted = 2 ** 53 + 2;
    request.onerror = () => (request.error?.name === 'ConstraintError' ? resolve(exhausted) : reject(request.error));
  });
}

/**
 * @param {string} name
 * @param {Reading} reading
 * @returns {Promise<SavedDatabase[]>} Empty if the database has been deleted since it was listed.
 */
async function readDatabase(name, reading) {
  const opening = indexedDB.open(name);
  let deleted = false;
  opening.onupgradeneeded = () => {
    deleted = true;
    opening.transaction?.abort();
  };
  const db = await resultOf(opening).catch((error) => (deleted ? null : Promise.reject(error)));
  if (!db) return [];
  db.onversionchange = () => db.close();
  try {
    const names = Array.from(db.objectStoreNames);
    if (names.length === 0) return [{ name, version: db.version, stores: [] }];
    const transaction = db.transaction(names);
    const stores = await Promise.all(names.map(async (storeName) => {
      const store = transaction.objectStore(storeName);
      const [saved, nextKey] = await Promise.all([readStore(store, reading), store.autoIncrement ? nextKeyOf(db, storeName) : undefined]);
      return { ...saved, nextKey };
    }));
    return [{ name, version: db.version, stores }];
  } finally {
    db.close();
  }
}

/** @returns {Promise<FileSystemDirectoryHandle | undefined>} Nothing where the origin may not have one. */
const fileRoot = async () => navigator.storage?.getDirectory?.().catch(() => undefined);

/**
 * @param {any} folder A FileSystemDirectoryHandle, if there is one.
 * @param {string} prefix
 * @param {Reading} reading
 * @returns {Promise<SavedFile[]>}
 */
async function readFolder(folder, prefix, reading) {
  const handles = [];
  for await (const handle of folder?.values() ?? []) handles.push(handle);
  const entries = [];
  for (const handle of handles.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = prefix + handle.name;
    const file = handle.kind === 'file' ? await handle.getFile() : null;
    spend(reading, path.length + (file?.size ?? 0));
    entries.push([{ path, type: handle.kind, ...(file && { base64: toBase64(await file.arrayBuffer()) }) }]);
    if (!file) entries.push(await readFolder(handle, `${path}/`, reading));
  }
  return entries.flat();
}

/** @returns {Promise<boolean>} */
export const hasServiceWorker = async () => (await navigator.serviceWorker?.getRegistrations() ?? []).length > 0;

/** @param {{limit: number}} args */
export async function readDatabases({ limit }) {
  /** @type {Reading} */
  const reading = { limit, bytes: 0, work: [], uncopyable: 0 };
  try {
    const databases = [];
    const names = (await indexedDB.databases()).map((db) => db.name ?? '').sort();
    for (const name of names) databases.push(...await readDatabase(name, reading));
    const files = await readFolder(await fileRoot(), '', reading);
    await Promise.all(reading.work.map((work) => work()));
    return { origin: location.origin, indexedDB: databases, opfs: files, uncopyable: reading.uncopyable };
  } catch (thrown) {
    if (!(thrown instanceof OverLimit)) throw thrown;
    return { origin: location.origin, overLimit: true };
  }
}

/**
 * Moves a store's key generator on, by storing a record under the last key and deleting it.
 * @param {IDBObjectStore} store
 * @param {number} lastKey
 */
function advanceGenerator(store, lastKey) {
  if (typeof store.keyPath !== 'string') store.put(null, lastKey);
  else store.put(store.keyPath.split('.').reduceRight((/** @type {unknown} */ inner, name) => ({ [name]: inner }), lastKey));
  store.delete(lastKey);
}

/** @param {SavedDatabase} saved It is made in one transaction, and so is there whole or not at all. */
async function writeDatabase({ name, version, stores }) {
  for (const record of stores.flatMap((store) => store.records)) {
    if (record.keyEncoded !== undefined) record.key = await decode(record.keyEncoded);
    if (record.valueEncoded !== undefined) record.value = await decode(record.valueEncoded);
  }
  await resultOf(indexedDB.deleteDatabase(name)); // An earlier attempt may have been cut short.
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const saved of stores) {
      const store = opening.result.createObjectStore(saved.name, {
        autoIncrement: saved.autoIncrement, keyPath: saved.keyPathArray ?? saved.keyPath,
      });
      for (const { name: index, keyPath, keyPathArray, unique, multiEntry } of saved.indexes) {
        store.createIndex(index, keyPathArray ?? keyPath ?? '', { unique, multiEntry });
      }
      if (saved.nextKey && saved.nextKey > 1) advanceGenerator(store, saved.nextKey - 1);
      for (const { key, value } of saved.records) store.put(value, key);
    }
  };
  (await resultOf(opening)).close();
}

/** @param {SavedFile} saved */
async function writeFile({ path, type, base64 }) {
  const names = path.split('/');
  const fileName = type === 'directory' ? undefined : names.pop();
  let folder = await navigator.storage.getDirectory();
  for (const name of names) folder = await folder.getDirectoryHandle(name, { create: true });
  if (fileName === undefined) return;
  const stream = await (await folder.getFileHandle(fileName, { create: true })).createWritable();
  await stream.write(fromBase64(base64 ?? ''));
  await stream.close();
}

let received = '';

/**
 * @param {{text: string, last: boolean}} args A piece of the JSON of {indexedDB, opfs}.
 * @returns {Promise<string>} Why the browser refused a part, or "". The other parts are written.
 */
export async function writeDatabases({ text, last }) {
  received += text;
  if (!last) return '';
  const { indexedDB: databases, opfs } = JSON.parse(received);
  received = '';
  let refusal = '';
  const note = (/** @type {unknown} */ error) => { refusal ||= String(error); };
  for (const database of databases ?? []) await writeDatabase(database).catch(note);
  for (const file of opfs ?? []) await writeFile(file).catch(note);
  return refusal;
}
