// Adapters of the code editors, which draw only the lines in view.

/** @import { Model } from './serve.js' */

/** @type {WeakMap<Element, any>} */
const monacoViewModels = new WeakMap();

/**
 * Monaco leaves no way from its element to its model, and a bundled one has no global. But its mouse
 * handler, which knows the model, is put into a Set of disposables just after it has added its
 * listeners. So Set.prototype.add is watched from the first of those until then.
 * @param {Element} element An element that is getting a contextmenu listener.
 */
export function watchForMonaco(element) {
  if (!element.classList.contains('monaco-editor') || monacoViewModels.has(element)) return;
  monacoViewModels.set(element, undefined);
  const { add } = Set.prototype;
  const stop = () => {
    if (Set.prototype.add === watcher) Reflect.set(Set.prototype, 'add', add);
  };
  /** @type {typeof add} */
  const watcher = new Proxy(add, {
    apply(target, self, args) {
      const context = args[0]?.viewHelper?.viewDomNode === element && Object.values(args[0]).find((part) => part?.viewModel?.model);
      if (context) {
        monacoViewModels.set(element, context.viewModel);
        stop();
      }
      return Reflect.apply(target, self, args);
    },
  });
  Reflect.set(Set.prototype, 'add', watcher);
  queueMicrotask(stop);
}

/**
 * @param {string} text
 * @returns {(offset: number) => [number, number]} Gives the line and column, from 0, of offsets that come last first.
 */
function lineFinder(text) {
  const lines = text.split('\n');
  let [line, start] = [lines.length, text.length + 1];
  return (offset) => {
    while (start > offset) start -= lines[--line].length + 1;
    return [line, offset - start];
  };
}

/** @type {(element: Element) => Model | undefined} */
export function monaco(element) {
  const view = monacoViewModels.get(element);
  if (!view) return undefined;
  const { model, viewLayout } = view;
  const [withLineFeeds, immediately] = [1, 1];
  const read = () => model.getValue(withLineFeeds);
  return {
    text: read,
    readOnly: () => view.cursorConfig.readOnly,
    edit(changes) {
      const find = lineFinder(read());
      const edits = changes.map(({ from, to, text }) => {
        const [[endLineNumber, endColumn], [startLineNumber, startColumn]] = [to, from].map((offset) => find(offset).map((n) => n + 1));
        return { range: { startLineNumber, startColumn, endLineNumber, endColumn }, text, forceMoveMarkers: true };
      });
      model.pushStackElement();
      // Without cursors, the model does not trim the indentation that it added itself.
      model.pushEditOperations(null, edits, () => null);
      model.pushStackElement();
    },
    select(from, to) {
      const [start, end] = [from, to].map((offset) => lineFinder(read())(offset).map((n) => n + 1));
      view.setSelections('api', [
        { selectionStartLineNumber: start[0], selectionStartColumn: start[1], positionLineNumber: end[0], positionColumn: end[1] },
      ]);
    },
    selected: () => model.getValueInRange(view.getSelection(), withLineFeeds),
    scroll(to) {
      if (to) viewLayout.setScrollPosition({ scrollLeft: to.x, scrollTop: to.y }, immediately);
      const { left, top, width, height } = viewLayout.getCurrentViewport();
      return { x: left, y: top, maxX: viewLayout.getScrollWidth() - width, maxY: viewLayout.getScrollHeight() - height };
    },
  };
}

/** @type {(element: any) => Model | undefined} */
export function codeMirror5({ CodeMirror: editor }) {
  return editor && {
    text: () => editor.getValue('\n'),
    readOnly: () => editor.isReadOnly(),
    select: (from, to) => editor.setSelection(...[from, to].map((offset) => lineFinder(editor.getValue('\n'))(offset))
      .map(([line, ch]) => ({ line, ch }))),
    selected: () => editor.getSelection('\n'),
    edit(changes) {
      const find = lineFinder(editor.getValue('\n'));
      editor.changeGeneration(true);
      editor.operation(() => {
        for (const { from, to, text } of changes) {
          const [end, start] = [to, from].map(find).map(([line, ch]) => ({ line, ch }));
          editor.replaceRange(text.split('\n'), start, end, 'paste');
        }
      });
      editor.changeGeneration(true);
    },
  };
}

/** @type {(element: Element) => Model | undefined} */
export function codeMirror6(element) {
  const content = /** @type {any} */ (element.querySelector('.cm-content'));
  const view = content.cmTile?.root?.view ?? content.cmView?.view;
  return view && {
    text: () => view.state.doc.toString(),
    readOnly: () => view.state.readOnly || !content.isContentEditable,
    select: (anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
    selected: () => view.state.doc.sliceString(view.state.selection.main.from, view.state.selection.main.to),
    edit: (changes) => view.dispatch({
      changes: changes.map(({ from, to, text }) => ({ from, to, insert: view.state.doc.constructor.of(text.split('\n')) })),
      userEvent: 'input.paste',
    }),
    save() {
      const { doc } = view.state;
      return () => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: doc }, filter: false });
    },
  };
}

/** @type {(element: any) => Model | undefined} */
export function ace(element) {
  const editor = element.env?.editor;
  if (!editor) return undefined;
  const { session, renderer } = editor;
  const read = () => session.getDocument().getAllLines().join('\n');
  return {
    text: read,
    readOnly: () => editor.getReadOnly(),
    select(from, to) {
      const [start, end] = [from, to].map((offset) => lineFinder(read())(offset)).map(([row, column]) => ({ row, column }));
      editor.selection.setRange({ start, end });
      renderer.scrollCursorIntoView();
    },
    selected: () => editor.getSelectedText().replaceAll('\r\n', '\n'),
    edit(changes) {
      const find = lineFinder(read());
      session.markUndoGroup?.();
      for (const { from, to, text } of changes) {
        const [end, start] = [to, from].map(find).map(([row, column]) => ({ row, column }));
        session.replace({ start, end }, text);
      }
      session.markUndoGroup?.();
    },
    scroll(to) {
      const { scrollerWidth, scrollerHeight } = renderer.$size;
      const [maxX, maxY] = [renderer.layerConfig.width + 2 * renderer.$padding - scrollerWidth,
        session.getScreenLength() * renderer.lineHeight - scrollerHeight].map((range) => Math.max(range, 0));
      if (to) {
        session.setScrollLeft(Math.min(Math.max(to.x, 0), maxX));
        session.setScrollTop(Math.min(Math.max(to.y, 0), maxY));
      }
      return { x: session.getScrollLeft(), y: session.getScrollTop(), maxX, maxY };
    },
  };
}
