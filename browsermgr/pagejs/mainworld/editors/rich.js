// Adapters of the rich text editors. New text takes the format of the first character that it
// replaces, or else of the one before it, and each \n in it starts a block.

import { Outline } from './outline.js';
/** @import { Model } from './serve.js' */

/** @type {WeakMap<Element, any>} */
const instances = new WeakMap();

/**
 * Gives a built-in object a property while an event is dispatched.
 * @param {object} holder
 * @param {string} name
 * @param {unknown} value
 * @param {() => void} dispatch
 */
function withProperty(holder, name, value, dispatch) {
  const original = Object.getOwnPropertyDescriptor(holder, name);
  Object.defineProperty(holder, name, { value, configurable: true, writable: true });
  try {
    dispatch();
  } finally {
    if (original) Object.defineProperty(holder, name, original);
    else Reflect.deleteProperty(holder, name);
  }
}

/** @type {(element: Element) => any} ProseMirror hands its view to the event handlers that it finds among its props. */
function proseMirrorView(element) {
  if (instances.get(element)?.isDestroyed !== false) {
    const handlers = { keyup: (/** @type {unknown} */ view) => Boolean(instances.set(element, view)) };
    withProperty(Object.prototype, 'handleDOMEvents', handlers, () => element.dispatchEvent(new KeyboardEvent('keyup')));
  }
  return instances.get(element);
}

/** @type {(element: Element) => Model | undefined} */
export function proseMirror(element) {
  const view = proseMirrorView(element);
  if (!view) return undefined;
  const { schema } = view.state;
  const outline = () => {
    const found = /** @type {Outline<number>} */ (new Outline());
    view.state.doc.descendants((/** @type {any} */ node, /** @type {number} */ position) => {
      if (node.isTextblock) found.block(position + 1);
      else if (node.isText || (node.isInline && /break/i.test(node.type.name))) found.add(node.text ?? '\n', (offset) => position + offset);
      return !node.isAtom;
    });
    return found;
  };
  /** @type {(line: string, marks?: unknown) => any[]} */
  const inline = (line, marks) => (line ? [schema.text(line, marks)] : []);
  /** @type {(change: (transaction: any) => void) => void} */
  const transact = (change) => {
    const { tr } = view.state;
    change(tr);
    view.dispatch(tr.setMeta('closeHistory$', true));
  };
  /** @type {(content: unknown) => void} */
  const replaceAll = (content) => transact((tr) => tr.replaceWith(0, tr.doc.content.size, content));
  const paragraph = () => schema.nodes.paragraph ?? view.state.doc.type.contentMatch.defaultType;
  return {
    text: () => outline().text,
    readOnly: () => !view.editable,
    edit: (changes) => transact((tr) => {
      const found = outline();
      const [Slice, Fragment] = [tr.doc.slice(0, 0).constructor, tr.doc.content.constructor];
      for (const change of changes) {
        const [from, to] = found.positions(change);
        const [start, end] = [tr.doc.resolve(from), tr.doc.resolve(to)];
        const marks = (from < to && start.nodeAfter?.marks) || start.marks();
        const lines = start.parent.type.spec.code ? [change.text] : change.text.split('\n');
        const blocks = lines.map((line, index) => (index === lines.length - 1 && end.nodeAfter
          ? end.parent.copy(Fragment.from(inline(line, marks))) : paragraph().create(null, inline(line, marks))));
        const wholeBlocks = !change.text && !start.parentOffset && !end.parentOffset && start.depth === end.depth;
        if (wholeBlocks) tr.delete(start.before(), end.before());
        else if (lines.length === 1) tr.replaceWith(from, to, inline(lines[0], marks));
        else tr.replace(from, to, new Slice(Fragment.from(blocks), 1, 1));
      }
    }),
    reset: (text) => replaceAll(text.split('\n').map((line) => paragraph().create(null, inline(line)))),
    save() {
      const { content } = view.state.doc;
      return () => view.state.doc.content.eq(content) || replaceAll(content);
    },
  };
}

/** @type {(element: any) => Model | undefined} */
export function lexical({ __lexicalEditor: editor }) {
  if (!editor) return undefined;
  const root = () => editor.getEditorState()._nodeMap.get('root').getLatest();
  /** @type {(type: string, ...args: unknown[]) => any} */
  const create = (type, ...args) => new (editor._nodes.get(type).replaceWithKlass ?? editor._nodes.get(type).klass)(...args);
  /** @type {(node: any) => boolean} */
  const isBlock = (node) => Boolean(node.getChildren) && !node.isInline();
  /** @type {(node: any, offset: number) => any} */
  const blockStartingAt = (node, offset) => !offset && (isBlock(node) ? node
    : !node.getPreviousSibling() && blockStartingAt(node.getParent(), 0));
  const outline = () => {
    const found = /** @type {Outline<[any, number, string]>} */ (new Outline());
    /** @type {(parent: any) => void} */
    const visit = (parent) => {
      const children = parent.getChildren();
      if (isBlock(parent) && parent.getParent() && !children.some(isBlock)) found.block([parent, 0, 'element']);
      children.forEach((/** @type {any} */ child, /** @type {number} */ index) => {
        if (child.getChildren) visit(child);
        else if (child.spliceText) found.add(child.getTextContent(), (offset) => [child, offset, 'text']);
        else if (child.getType() === 'linebreak') found.add('\n', (offset) => [parent, index + offset, 'element']);
      });
    };
    visit(root());
    return found;
  };
  /** @type {(block: any, line: string) => any} */
  const filled = (block, line) => (line ? block.append(create('text', line)) : block);
  /** @type {(change: () => void) => void} */
  const update = (change) => editor.update(change, { discrete: true, tag: 'history-push' });
  /** @type {Model['edit']} */
  const edit = (changes) => update(() => {
    const found = outline();
    for (const change of changes) {
      const [[node, offset, type], end] = found.positions(change);
      const [opening, closing] = [blockStartingAt(node, offset), blockStartingAt(end[0], end[1])];
      const blocks = !change.text && opening && closing ? [opening, ...opening.getNextSiblings()] : [];
      const count = blocks.findIndex((block) => block.is(closing));
      if (count > 0) { // Deleting them as a selection would give their type to the block that stays.
        for (const block of blocks.slice(0, count)) block.remove();
        continue;
      }
      const selection = root().select(0, 0);
      selection.anchor.set(node.getKey(), offset, type);
      selection.focus.set(end[0].getKey(), end[1], end[2]);
      if (type === 'text') Object.assign(selection, { format: node.getFormat(), style: node.getStyle() });
      const [first, ...rest] = change.text.split('\n');
      if (first || change.from < change.to) selection.insertText(first);
      if (!rest.length) continue;
      const last = selection.insertParagraph();
      let block = last.getPreviousSibling();
      for (const line of rest.slice(0, -1)) block = filled(block.insertNewAfter(selection, false), line);
      if (rest.at(-1)) last.selectStart().insertText(rest.at(-1));
    }
  });
  /** @type {(text: string) => void} */
  const reset = (text) => update(() => {
    root().clear();
    for (const line of text.split('\n')) root().append(filled(create('paragraph'), line));
    root().selectEnd();
  });
  return {
    text: () => editor.getEditorState().read(() => outline().text),
    readOnly: () => !editor.isEditable(),
    edit,
    reset,
    save() {
      const state = editor.getEditorState();
      return () => (state.isEmpty() ? reset('') : editor.setEditorState(state));
    },
  };
}

/** @type {(container: any) => any} Quill 2 looks its instances up in a WeakMap whenever the selection changes. */
function quillOf(container) {
  if (!container.__quill && instances.get(container)?.root.parentNode !== container) {
    const get = new Proxy(WeakMap.prototype.get, {
      apply(target, self, args) {
        const value = Reflect.apply(target, self, args);
        if (args[0] === container && value?.updateContents) instances.set(container, value);
        return value;
      },
    });
    withProperty(WeakMap.prototype, 'get', get, () => document.dispatchEvent(new Event('selectionchange')));
  }
  return container.__quill ?? instances.get(container);
}

/** @type {(element: Element) => Model | undefined} */
export function quill(element) {
  const editor = quillOf(element.parentElement);
  if (!editor) return undefined;
  const outline = () => {
    const found = /** @type {Outline<number>} */ (new Outline());
    let length = 0;
    for (const { insert } of editor.getContents(0, editor.getLength() - 1).ops) {
      const start = length;
      if (typeof insert === 'string') found.add(insert, (offset) => start + offset);
      length += insert.length ?? 1;
    }
    if (!found.pieces.length) found.block(0);
    return found;
  };
  /** @type {(change: () => void) => void} */
  const step = (change) => {
    editor.history.cutoff();
    change();
    editor.history.cutoff();
  };
  return {
    text: () => outline().text,
    readOnly: () => !editor.isEnabled(),
    edit: (changes) => step(() => {
      const found = outline();
      const Delta = editor.getContents(0, 0).constructor;
      for (const change of changes) {
        const [from, to] = found.positions(change);
        const [[line, column], [lastLine, lastColumn]] = [editor.getLine(from), editor.getLine(to)];
        const [sample] = editor.getContents(from === to && column ? from - 1 : from, 1).ops;
        const delta = new Delta().retain(from).delete(to - from);
        change.text.split('\n').forEach((text, index) => {
          if (index) delta.insert('\n', line.formats());
          delta.insert(text, sample.insert === '\n' ? undefined : sample.attributes);
        });
        // A line's format is on the \n that ends it, so joined lines would take that of the last.
        if (line !== lastLine && column && !change.text.includes('\n')) {
          const cleared = Object.fromEntries(Object.keys(lastLine.formats()).map((name) => [name, null]));
          delta.retain(lastLine.length() - lastColumn - 1).retain(1, { ...cleared, ...line.formats() });
        }
        editor.updateContents(delta, 'user');
      }
    }),
    reset: (text) => step(() => editor.setContents([{ insert: `${text}\n` }], 'user')),
    save() {
      const contents = editor.getContents();
      return () => step(() => editor.updateContents(editor.getContents().diff(contents), 'user'));
    },
  };
}

/** @type {(element: any) => Model | undefined} */
export function ckEditor(element) {
  const editor = element.ckeditorInstance;
  if (!editor) return undefined;
  const { model } = editor;
  const [rootName] = [...editor.editing.view.domRoots].find(([, dom]) => dom === element) ?? [];
  const root = model.document.getRoot(rootName);
  const outline = () => {
    const found = /** @type {Outline<[any, number]>} */ (new Outline());
    /** @type {(parent: any) => void} */
    const visit = (parent) => {
      if (model.schema.checkChild(parent, '$text')) found.block([parent, 0]);
      for (const child of parent.getChildren()) {
        const start = child.is('$text') || child.name === 'softBreak' ? child.startOffset : undefined;
        if (start !== undefined) found.add(child.data ?? '\n', (offset) => [parent, start + offset]);
        else if (!model.schema.isInline(child)) visit(child);
      }
    };
    visit(root);
    return found;
  };
  /** @type {(writer: any, lines: string[], at: unknown) => void} */
  const insertParagraphs = (writer, lines, at) => {
    const fragment = writer.createDocumentFragment();
    for (const line of lines) {
      const paragraph = writer.createElement('paragraph');
      if (line) writer.appendText(line, paragraph);
      writer.append(paragraph, fragment);
    }
    writer.insert(fragment, at);
  };
  return {
    text: () => outline().text,
    readOnly: () => editor.isReadOnly,
    edit: (changes) => model.change((/** @type {any} */ writer) => {
      const found = outline();
      for (const change of changes) {
        const [start, end] = found.positions(change).map((position) => writer.createPositionAt(...position));
        const [last, endsAtStart] = [end.parent, end.isAtStart];
        const sample = start.textNode ?? (change.from < change.to ? start.nodeAfter : start.nodeBefore);
        const format = sample?.is('$text') ? [...sample.getAttributes()] : [];
        const selection = writer.createSelection(writer.createRange(start, end));
        model.deleteContent(selection);
        let at = selection.getFirstPosition();
        // CKEditor does not join the blocks if the range ends at the start of one.
        if (endsAtStart && at.parent.nextSibling === last) {
          if (at.parent.isEmpty) {
            writer.remove(at.parent);
            at = writer.createPositionAt(last, 0);
          } else {
            writer.merge(writer.createPositionAfter(at.parent));
          }
        }
        const [first, ...rest] = change.text.split('\n');
        if (first) writer.insertText(first, format, at);
        if (!rest.length) continue;
        const { position } = writer.split(at.getShiftedBy(first.length));
        if (rest.at(-1)) writer.insertText(rest.at(-1), format, position.nodeAfter, 0);
        insertParagraphs(writer, rest.slice(0, -1), position);
      }
    }),
    reset: (text) => model.change((/** @type {any} */ writer) => {
      writer.remove(writer.createRangeIn(root));
      insertParagraphs(writer, text.split('\n'), writer.createPositionAt(root, 0));
      writer.setSelection(root.getChild(root.childCount - 1), 'end');
    }),
    save() {
      const data = editor.data.get({ rootName, trim: 'none' });
      return () => editor.data.set({ [rootName]: data }, { batchType: { isUndoable: true } });
    },
  };
}
