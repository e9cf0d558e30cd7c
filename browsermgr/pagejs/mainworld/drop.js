/**
 * Drops the files of a hidden input on an element, and returns them if a handler of the page read
 * them. Many pages cancel every drop, so a cancelled event proves nothing.
 * @param {Element} element
 * @param {string} inputId The id attribute of the input.
 */
export default function drop(element, inputId) {
  const input = /** @type {HTMLInputElement} */ (document.getElementById(inputId));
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
}
