/**
 * Watches the input behind a file chooser, which need not be in the document. Many pages empty it as soon as they have its files.
 */
(function (/** @type {HTMLInputElement} */ input) {
  const held = () => [...input.files ?? []].map(({ name, size, type }) => ({ name, size, type }));
  /** @type {ReturnType<typeof held> | undefined} */
  let given;
  input.addEventListener('input', () => { given = held(); }, { capture: true, once: true });
  return () => JSON.stringify({ given: given ?? held(), held: held() });
});
