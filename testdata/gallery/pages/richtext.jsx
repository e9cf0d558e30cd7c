// One rich text editor, chosen by ?editor=. state.html is what the change handler last got.
import { EditorState, Plugin } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import { DOMParser as Parser, DOMSerializer } from 'prosemirror-model';
import { schema } from 'prosemirror-schema-basic';
import { history, undo } from 'prosemirror-history';
import { $createParagraphNode, $createTextNode, $getRoot, UNDO_COMMAND, createEditor } from 'lexical';
import { $createHeadingNode, HeadingNode, registerRichText } from '@lexical/rich-text';
import { createEmptyHistoryState, registerHistory } from '@lexical/history';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { Bold, ClassicEditor, Essentials, Heading, Italic, Paragraph } from 'ckeditor5';
import 'ckeditor5/ckeditor5.css';

const html = '<h2>Report</h2><p>The <strong>bold claim</strong> stands.</p><p>An <em>aside</em> ends it.</p>';
const state = { html };

// The application cuts its document short when it meets a forbidden word.
function changed(now, cut) {
  state.html = now.replaceAll('&nbsp;', ' ');
  if (now.includes('FORBIDDEN')) queueMicrotask(cut);
}

const editors = {
  prosemirror(box) {
    const doc = Parser.fromSchema(schema).parse(Object.assign(document.createElement('div'), { innerHTML: html }));
    const update = (view) => {
      const holder = document.createElement('div');
      holder.append(DOMSerializer.fromSchema(schema).serializeFragment(view.state.doc.content));
      changed(holder.innerHTML, () => view.dispatch(view.state.tr.delete(3, view.state.doc.content.size)));
    };
    const view = new EditorView(box, { state: EditorState.create({ doc, plugins: [history(), new Plugin({ view: () => ({ update }) })] }) });
    return { undo: () => undo(view.state, view.dispatch) };
  },
  lexical(box) {
    const editor = createEditor({ nodes: [HeadingNode], onError: (error) => { throw error; } });
    box.contentEditable = 'true';
    editor.setRootElement(box);
    registerRichText(editor);
    registerHistory(editor, createEmptyHistoryState(), 300);
    const inline = (node) => {
      const tag = node.hasFormat('bold') ? 'strong' : node.hasFormat('italic') && 'em';
      return tag ? `<${tag}>${node.getTextContent()}</${tag}>` : node.getTextContent();
    };
    const block = (node, tag = node.getTag?.() ?? 'p') => `<${tag}>${node.getChildren().map(inline).join('')}</${tag}>`;
    editor.registerUpdateListener(({ editorState }) => changed(
      editorState.read(() => $getRoot().getChildren().map((node) => block(node)).join('')),
      () => editor.update(() => $getRoot().clear().append($createParagraphNode())),
    ));
    const paragraph = (before, marked, format, after) => $createParagraphNode()
      .append($createTextNode(before), $createTextNode(marked).toggleFormat(format), $createTextNode(after));
    editor.update(() => $getRoot().append($createHeadingNode('h2').append($createTextNode('Report')),
      paragraph('The ', 'bold claim', 'bold', ' stands.'), paragraph('An ', 'aside', 'italic', ' ends it.')), { discrete: true });
    return { undo: () => editor.dispatchCommand(UNDO_COMMAND) };
  },
  quill(box) {
    box.innerHTML = html;
    const editor = new Quill(box, { theme: 'snow' });
    editor.on('text-change', () => changed(editor.getSemanticHTML(), () => editor.deleteText(2, editor.getLength())));
    return { undo: () => editor.history.undo() };
  },
  async ckeditor(box) {
    box.innerHTML = html;
    const editor = await ClassicEditor.create({
      attachTo: box, licenseKey: 'GPL', plugins: [Essentials, Paragraph, Heading, Bold, Italic], toolbar: ['bold', 'italic'],
    });
    editor.model.document.on('change:data', () => changed(editor.getData().replace(/<(\/?)i>/g, '<$1em>'), () => editor.setData('<p>Re</p>')));
    return { undo: () => editor.execute('undo') };
  },
};

document.getElementById('app').innerHTML = '<section id="pane"><div id="box"></div><button>Save</button></section>';
Promise.resolve(editors[new URLSearchParams(location.search).get('editor')](document.getElementById('box')))
  .then((controls) => { window.state = Object.assign(state, controls); });
