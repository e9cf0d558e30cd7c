// The live picture, and the input that a person gives on it.
import { byId } from './dom.js';

/** @type {HTMLCanvasElement} */
const picture = byId('picture');
/** @type {HTMLTextAreaElement} Holds the focus, since only a field gets pastes, composed text and a phone's keyboard. */
const keys = byId('keys');
/** The size of the remote viewport in its CSS pixels. */
const viewport = { width: 1, height: 1 };

/** @param {ArrayBuffer} message Two 16-bit numbers for the viewport's size, and a JPEG. */
export async function draw(message) {
  const head = new DataView(message);
  const image = await createImageBitmap(new Blob([message.slice(4)], { type: 'image/jpeg' }));
  Object.assign(viewport, { width: head.getUint16(0), height: head.getUint16(2) });
  if (picture.width !== image.width || picture.height !== image.height) Object.assign(picture, { width: image.width, height: image.height });
  picture.getContext('2d')?.drawImage(image, 0, 0);
  image.close();
}

export function wipe() {
  picture.getContext('2d')?.clearRect(0, 0, picture.width, picture.height);
}

/**
 * @param {MouseEvent} event
 * @returns {{x: number, y: number, scale: number}} The place in the remote viewport, which is fitted into the canvas's box.
 */
function placeOf(event) {
  const box = picture.getBoundingClientRect();
  const scale = Math.min(box.width / viewport.width, box.height / viewport.height);
  return {
    x: (event.clientX - box.left - (box.width - viewport.width * scale) / 2) / scale,
    y: (event.clientY - box.top - (box.height - viewport.height * scale) / 2) / scale,
    scale,
  };
}

/** @typedef {(gesture: {kind: string} & Record<string, string | number>) => void} Send */

/** @param {Send} send */
function followMouse(send) {
  const movePace = 30;
  let movedAt = 0;
  /** @param {MouseEvent} event */
  const move = (event) => {
    movedAt = event.timeStamp;
    send({ kind: 'move', ...placeOf(event) });
  };
  let pressed = false;
  /** @type {(kind: string, event: MouseEvent) => void} */
  const button = (kind, event) => {
    pressed = kind === 'down';
    move(event);
    send({ kind, button: ['left', 'middle', 'right'][event.button], count: event.detail });
  };
  picture.addEventListener('mousedown', (event) => {
    if (keys.disabled) return;
    event.preventDefault();
    keys.focus({ preventScroll: true });
    button('down', event);
  });
  addEventListener('mouseup', (event) => pressed && button('up', event));
  addEventListener('mousemove', (event) => (pressed || event.target === picture) && event.timeStamp - movedAt > movePace && move(event));
  picture.addEventListener('contextmenu', (event) => keys.disabled || event.preventDefault());
  picture.addEventListener('wheel', (event) => {
    if (keys.disabled) return;
    event.preventDefault();
    const unit = [1, 16, viewport.height][event.deltaMode];
    if (event.timeStamp - movedAt > movePace) move(event);
    send({ kind: 'wheel', deltaX: event.deltaX * unit, deltaY: event.deltaY * unit });
  }, { passive: false });
  // A tap comes as mouse events by itself; a swipe scrolls.
  picture.addEventListener('pointerdown', (event) => event.pointerType === 'touch' && move(event));
  picture.addEventListener('pointermove', (event) => {
    const { scale } = placeOf(event);
    if (event.pointerType === 'touch') send({ kind: 'wheel', deltaX: -event.movementX / scale, deltaY: -event.movementY / scale });
  });
}

/** @param {Send} send */
function followKeyboard(send) {
  keys.addEventListener('keydown', (event) => {
    const command = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
    const character = [...event.key].length === 1;
    if (event.key === 'F6') {
      event.preventDefault();
      byId('control').focus();
      return;
    }
    // These arrive as text, by the input event.
    if (event.isComposing || ['Unidentified', 'Process', 'Dead'].includes(event.key) || (command && event.key.toLowerCase() === 'v') || (character && event.key > '~')) return;
    event.preventDefault();
    const modifiers = [command && 'ControlOrMeta', !character && event.altKey && 'Alt', (command || !character) && event.shiftKey && 'Shift'];
    send({ kind: 'key', text: [...modifiers.filter(Boolean), event.key].join('+') });
  });
  const flush = () => {
    if (keys.value) send({ kind: 'text', text: keys.value });
    keys.value = '';
  };
  keys.addEventListener('input', (event) => /** @type {InputEvent} */ (event).isComposing || flush());
  keys.addEventListener('compositionend', flush);
  // A phone's keyboard names no keys.
  keys.addEventListener('beforeinput', (event) => event.inputType === 'deleteContentBackward' && !keys.value && send({ kind: 'key', text: 'Backspace' }));
}

/** @param {Send} send Called only while the person has control. */
export function followInput(send) {
  /** @type {Send} */
  const whileInControl = (gesture) => {
    if (!keys.disabled) send(gesture);
  };
  followMouse(whileInControl);
  followKeyboard(whileInControl);
}
