// Entering a configured secret.

import { CommandError } from './core.js';
import { encloses, focusedElement } from './dom.js';
import { labelFor } from './lines.js';
import { seenAsPassword } from './states.js';

/** @returns {string} The origin that the document really has: its parent's for about:blank, and "null" in a sandbox. */
export const documentOrigin = () => origin;

/** @type {(args: {}, field: Element) => void} */
export const markSecret = (_, field) => {
  seenAsPassword.add(field);
};

/** @type {(args: {text: string}, field: Element) => void} */
export const insertSecret = ({ text }, field) => {
  if (!encloses(field, focusedElement())) {
    throw new CommandError('no_effect', `${labelFor(field)} lost the focus, so the secret was not entered`, 'Call again.');
  }
  document.execCommand('insertText', false, text);
};
