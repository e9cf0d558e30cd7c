import { contentOf } from './copy.js';

/**
 * Runs in a blank page of the service's own. It puts content on the browser's clipboard, and then
 * sets the title to "loaded" if the next paste gives exactly that back.
 * @param {string} encoded The content, as JSON.
 */
export default function loadClipboard(encoded) {
  const wanted = /** @type {import('./copy.js').Content} */ (JSON.parse(encoded));
  document.title = '';
  document.oncopy = (event) => {
    for (const [type, text] of Object.entries(wanted)) event.clipboardData?.setData(type, text);
    event.preventDefault();
  };
  document.onpaste = ({ clipboardData }) => {
    const given = Object.entries(clipboardData ? contentOf(clipboardData) : {});
    if (given.length === Object.keys(wanted).length && given.every(([type, text]) => wanted[type] === text)) document.title = 'loaded';
  };
  document.execCommand('copy');
}
