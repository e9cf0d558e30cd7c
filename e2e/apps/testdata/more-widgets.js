// Mounts the widget that the address names, as a field labelled "Answer".
// window.state is what the application learns through the widget's own events.
import '@material/web/checkbox/checkbox.js';
import '@material/web/radio/radio.js';
import '@material/web/select/outlined-select.js';
import '@material/web/select/select-option.js';
import '@material/web/textfield/outlined-text-field.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import { registerRichText } from '@lexical/rich-text';
import Choices from 'choices.js';
import flatpickr from 'flatpickr';
import IMask from 'imask';
import Inputmask from 'inputmask';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';
import { createElement } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import TomSelect from 'tom-select';

const { jQuery } = window;
const colours = ['Dark red', 'Red', 'Green', 'Blue'];
const report = (value) => { window.state = String(value); };
const each = (render) => colours.map((colour, index) => render(colour, `c${index}`)).join('');

function mount(html) {
  document.querySelector('form').innerHTML = `<div>${html}</div><div><label>After <input id="after"></label></div>`;
  return document.getElementById('field');
}

const labelled = (html) => mount(`<label for="field" id="label">Answer</label>${html}`);
const input = () => labelled('<input id="field">');

function select(multiple) {
  const field = labelled(`<select id="field" style="width: 100%" ${multiple}>${each((colour, value) => `<option value="${value}" ${value === 'c0' ? 'selected' : ''}>${colour}`)}</select>`);
  jQuery(field).on('change', () => report([...field.selectedOptions].map((option) => option.value).sort()));
  return field;
}

function reactSelect(props) {
  labelled('<div id="root"></div>');
  const options = colours.map((label, index) => ({ label, value: `c${index}` }));
  const onChange = (chosen) => report([chosen].flat().map((option) => option.value).sort());
  flushSync(() => createRoot(document.getElementById('root')).render(createElement(Select, { inputId: 'field', options, defaultValue: options[0], onChange, ...props })));
}

const listen = (field, event, read = () => field.value) => field.addEventListener(event, () => report(read()));

const widgets = {
  choices: () => new Choices(select('')),
  choicesMany: () => new Choices(select('multiple'), { removeItemButton: true }),
  tom: () => new TomSelect(select('')),
  tomMany: () => new TomSelect(select('multiple')),
  select2: () => jQuery(labelled(`<select id="field" style="width: 100%">${each((colour, value) => `<option value="${value}">${colour}`)}</select>`))
    .select2().on('select2:select', (event) => report(event.params.data.id)),
  select2Many: () => jQuery(select('multiple')).select2(),
  react: () => reactSelect({}),
  reactPlain: () => reactSelect({ isSearchable: false }),
  reactMany: () => reactSelect({ isMulti: true }),
  materialSelect: () => listen(mount(`<md-outlined-select id="field" label="Answer">${each((colour, value) => `<md-select-option value="${value}" ${value === 'c0' ? 'selected' : ''}><div slot="headline">${colour}</div></md-select-option>`)}</md-outlined-select>`), 'change'),
  materialText: () => listen(mount('<md-outlined-text-field id="field" label="Answer" value="Old"></md-outlined-text-field>'), 'change'),
  materialCheckbox() {
    const field = mount('<label><md-checkbox id="field"></md-checkbox> Answer</label>');
    listen(field, 'change', () => field.checked);
  },
  materialRadios: () => mount(`<p>Answer</p>${each((colour, value) => `<label><md-radio name="colour" value="${value}"></md-radio>${colour}</label>`)}<i id="field"></i>`)
    .parentElement.addEventListener('change', (event) => report(event.target.value)),
  shoelaceMany: () => listen(mount(`<sl-select id="field" label="Answer" multiple value="c0">${each((colour, value) => `<sl-option value="${value}">${colour}</sl-option>`)}</sl-select>`), 'sl-change'),
  shoelaceRadios: () => listen(mount(`<sl-radio-group id="field" label="Answer">${each((colour, value) => `<sl-radio value="${value}">${colour}</sl-radio>`)}</sl-radio-group>`), 'sl-change'),
  selectmenu: () => jQuery(select('')).selectmenu({ change: (_, chosen) => report(chosen.item.value) }),
  autocomplete: () => jQuery(input()).autocomplete({ source: colours, select: (_, chosen) => report(chosen.item.value) }),
  datepicker: () => jQuery(input()).datepicker().on('change', (event) => report(jQuery.datepicker.formatDate('yy-mm-dd', jQuery(event.target).datepicker('getDate')))),
  flatpickr: () => flatpickr(input(), { defaultDate: '2030-01-15', maxDate: '2030-06-15', onChange: (_, text) => report(text) }),
  imask() {
    const mask = IMask(input(), { mask: '+{1} (000) 000-0000', lazy: false }).on('accept', () => report(mask.unmaskedValue));
  },
  imaskAmount() {
    const mask = IMask(input(), { mask: Number, thousandsSeparator: ',', radix: '.', padFractionalZeros: true }).on('accept', () => report(mask.typedValue));
  },
  inputmask() {
    const field = input();
    new Inputmask('(999) 999-9999', { oncomplete: () => report(field.inputmask.unmaskedvalue()) }).mask(field);
  },
  inputmaskDate() {
    const field = input();
    new Inputmask('datetime', { inputFormat: 'dd/MM/yyyy', oncomplete: () => report(field.value) }).mask(field);
  },
  prosemirror() {
    const doc = schema.node('doc', null, schema.node('paragraph', null, schema.text('Old')));
    const view = new EditorView(labelled('<div id="field"></div>'), {
      state: EditorState.create({ doc, plugins: [keymap(baseKeymap)] }),
      dispatchTransaction(change) {
        view.updateState(view.state.apply(change));
        report(view.state.doc.textBetween(0, view.state.doc.content.size, '\n', '\n'));
      },
    });
  },
  lexical() {
    const editor = createEditor();
    editor.setRootElement(labelled('<div id="field" contenteditable role="textbox" aria-labelledby="label"></div>'));
    registerRichText(editor);
    editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode('Old'))), { discrete: true });
    editor.registerTextContentListener((text) => report(text.replace(/\n+/g, '\n')));
  },
};

widgets[location.search.slice(1)]();
report('untouched');
