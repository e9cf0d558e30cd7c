// Entering a configured secret.

/** @returns {string} The origin that the document really has: its parent's for about:blank, and "null" in a sandbox. */
commands.origin = () => origin;

/** @type {(args: {}, field: Element) => void} */
commands.markSecret = (_, field) => {
  seenAsPassword.add(field);
};

/** @type {(args: {text: string}, field: Element) => void} */
commands.insertSecret = ({ text }, field) => {
  if (!encloses(field, focusedElement())) throw new Refusal('no_effect', `${labelFor(field)} lost the focus, so the secret was not entered`, 'Call again.');
  document.execCommand('insertText', false, text);
};
