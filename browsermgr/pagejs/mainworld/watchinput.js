/**
 * Records the files that the input behind a file chooser gets, since many pages empty it at once.
 * @param {HTMLInputElement} input It need not be in the document.
 */
export default function watchInput(input) {
  const held = () => [...input.files ?? []].map(({ name, size, type }) => ({ name, size, type }));
  /** @type {ReturnType<typeof held> | undefined} */
  let given;
  input.addEventListener('input', () => { given = held(); }, { capture: true, once: true });
  return () => JSON.stringify({ given: given ?? held(), held: held() });
}
