// One editor, chosen by ?editor=, with ?lines= lines if it is a code editor. With ?shadow it is in a
// shadow root, and with ?frame in a frame. state.text is what the change handler last got.
import * as monaco from 'monaco-editor/editor/editor.api.js';
import CodeMirror from 'codemirror5';
import 'codemirror5/lib/codemirror.css';
import { EditorView, basicSetup } from 'codemirror';
import { Compartment, EditorState as CodeState } from '@codemirror/state';
import { javascript } from '@codemirror/lang-javascript';
import ace from 'ace-builds';

const query = new URLSearchParams(location.search);
const text = Array.from({ length: Number(query.get('lines') ?? 300) }, (_, i) => `const line${i + 1} = ${i + 1};`).join('\n');

// The application drops what it forbids: at once, or for "LATER" once its server has answered.
function changed(now, put) {
  const { state } = window;
  state.text = now;
  if (state.busyFor) for (const end = Date.now() + state.busyFor; Date.now() < end;) state.busyFor = 0;
  if (now.includes('FORBIDDEN')) queueMicrotask(() => put(now.replace('FORBIDDEN', '')));
  if (now.includes('LATER')) fetch('/').then(() => put(now.replace('LATER', '')));
}

const editors = {
  monaco(box) {
    window.MonacoEnvironment = { getWorker: () => new Worker(URL.createObjectURL(new Blob([]))) };
    const editor = monaco.editor.create(box, { value: text, minimap: { enabled: false } });
    editor.onDidChangeModelContent(() => changed(editor.getValue(), (now) => editor.setValue(now)));
    return { undo: () => editor.trigger('', 'undo'), lock: () => editor.updateOptions({ readOnly: true }), top: () => editor.getScrollTop() };
  },
  codemirror5(box) {
    const editor = CodeMirror(box, { value: text, lineNumbers: true, inputStyle: query.get('input') ?? 'textarea' });
    editor.on('changes', () => changed(editor.getValue(), (now) => editor.setValue(now)));
    return { undo: () => editor.undo(), lock: () => editor.setOption('readOnly', true), top: () => editor.getScrollInfo().top };
  },
  codemirror6(box) {
    const locking = new Compartment();
    const put = (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    const view = new EditorView({
      doc: text,
      parent: box,
      extensions: [basicSetup, javascript(), locking.of([]), EditorView.theme({ '&': { height: '300px' } }),
        EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString(), put))],
    });
    return {
      undo: () => view.contentDOM.dispatchEvent(new KeyboardEvent('keydown', { key: 'z', ctrlKey: true })),
      lock: () => view.dispatch({ effects: locking.reconfigure(CodeState.readOnly.of(true)) }),
      top: () => view.scrollDOM.scrollTop,
    };
  },
  ace(box) {
    const editor = ace.edit(box, { value: text });
    editor.renderer.attachToShadowRoot();
    editor.on('change', () => changed(editor.getValue(), (now) => editor.setValue(now)));
    return { undo: () => editor.undo(), lock: () => editor.setReadOnly(true), top: () => editor.session.getScrollTop() };
  },
};

const app = document.getElementById('app');
if (query.has('frame')) {
  query.delete('frame');
  const frame = app.appendChild(Object.assign(document.createElement('iframe'), { src: `?${query}`, width: 800, height: 500 }));
  Object.defineProperty(window, 'state', { get: () => frame.contentWindow.state });
} else {
  const root = query.has('shadow') ? app.attachShadow({ mode: 'open' }) : app;
  root.innerHTML = `<link rel="stylesheet" href="/bundle/page.css"><section id="pane"><h2>Script</h2><label for="box">Source</label>
    <div id="box" style="width:600px;height:300px"></div><p>After the editor</p><button>Save</button></section>`;
  root.querySelector('link').onload = () => { window.state = { text, ...editors[query.get('editor')](root.querySelector('#box')) }; };
}
