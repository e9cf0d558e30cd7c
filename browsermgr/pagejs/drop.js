/**
 * Drops the carrier's files on an element. It runs in the page's own world, to see whether a handler
 * asks for them: many pages cancel every drop, so cancelling proves nothing.
 */
(function (/** @type {Element} */ element, /** @type {string} */ carrier) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(carrier));
  const files = [...input.files ?? []];
  input.remove();
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  const box = element.getBoundingClientRect();
  const [clientX, clientY] = [box.left + box.width / 2, box.top + box.height / 2];
  const inner = /** @type {Document} */ (element.getRootNode()).elementFromPoint(clientX, clientY);
  /** @type {(type: string, target: Element) => void} */
  const send = (type, target) => {
    const event = new DragEvent(type, { bubbles: true, cancelable: true, composed: true, clientX, clientY, dataTransfer });
    target.dispatchEvent(Object.defineProperty(event, 'dataTransfer', { value: dataTransfer }));
  };
  const target = inner && element.contains(inner) ? inner : element;
  send('dragenter', target);
  send('dragover', target);
  let taken = false;
  for (const name of /** @type {const} */ (['files', 'items'])) {
    const list = dataTransfer[name];
    Object.defineProperty(dataTransfer, name, { get: () => ((taken = true), list) });
  }
  send('drop', target.isConnected ? target : element);
  return taken ? files.map(({ name, size, type }) => ({ name, size, type })) : [];
});
