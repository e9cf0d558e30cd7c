// Ant Design's hard pickers, each with a value, and Quill's heading picker.
import { AutoComplete, Cascader, ConfigProvider, Segmented, Select, Tree, TreeSelect } from 'antd';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const items = Array.from({ length: 30 }, (_, i) => ({ value: `i${i + 1}`, label: `Item ${i + 1}`, disabled: i === 24 }));
const node = (label, ...children) => ({
  value: label.toLowerCase(), key: label.toLowerCase(), label, title: label, children: children.length ? children : undefined,
});
const places = [
  node('Europe', node('France', node('Paris'), node('Lyon')), node('Spain'), { ...node('Other'), value: 'eu', key: 'eu' }),
  node('Asia', node('Japan'), node('India', node('Delhi'), node('Pune')), { ...node('Other'), value: 'as', key: 'as' }),
  node('Arctic / Antarctic'),
];
const regions = Array.from({ length: 70 }, (_, i) => node(`Region ${i}`, node(`Town ${i}`)));
window.state = {};

// Each control has a state of its own, so that a change draws only that one again.
function Field({ as: Control, id, label, start, locked, ...props }) {
  const [value, setValue] = useState(start);
  window.state[id] = value;
  const bound = Control === Tree ? { checkedKeys: value, onCheck: setValue } : { value, onChange: locked ? undefined : setValue };
  return <div><label htmlFor={id}>{label}</label> <Control id={id} style={{ width: 400 }} {...bound} {...props} /></div>;
}

const selects = (
  <>
    <Field as={Select} id="plain" label="Plain" start="i2" options={items} allowClear />
    <Field as={Select} id="search" label="Search" start="i2" options={items} showSearch optionFilterProp="label" />
    {/* It searches the values, and so finds no label. */}
    <Field as={Select} id="many" label="Many" start={['i1', 'i28']} options={items} mode="multiple" />
    <Field as={Select} id="few" label="Few" start={['i1', 'i2', 'i3']} options={items} mode="multiple" maxTagCount={1} />
    <Field as={Select} id="two" label="Two" start={['i1', 'i2']} options={items} mode="multiple" maxCount={2} />
    <Field as={Select} id="locked" label="Locked" start="i2" options={items} locked />
    <Field as={AutoComplete} id="city" label="City" start="Paris" options={[{ value: 'York Beach' }, { value: 'York' }]} filterOption />
    <Field as={Segmented} id="view" label="View" start="List" options={['List', 'Board']} />
  </>
);
const trees = (
  <>
    <Field as={Cascader} id="cascader" label="Cascader" start={['europe', 'spain']} options={places} />
    <Field as={Cascader} id="cascaders" label="Cascaders" start={[['europe', 'spain']]} options={places} multiple />
    <Field as={Cascader} id="wide" label="Wide" start={['region 1', 'town 1']} options={regions} showSearch />
    <Field as={TreeSelect} id="tree" label="Tree" start="spain" treeData={places} />
    <Field as={TreeSelect} id="big" label="Big" start="town 1" treeData={regions} showSearch treeNodeFilterProp="title" />
    <Field as={TreeSelect} id="checks" label="Checks" start={['spain']} treeData={places} treeCheckable />
    <Field as={TreeSelect} id="rows" label="Rows" start={['spain']} treeData={places} multiple />
    <Field as={Tree} id="inline" aria-label="Inline" start={['spain']} treeData={places} checkable />
  </>
);

const editor = document.body.appendChild(document.createElement('div'));
editor.textContent = 'Title';
window.quill = new Quill(editor, { theme: 'snow' });
const root = createRoot(document.getElementById('app'));
flushSync(() => root.render(
  <ConfigProvider theme={{ token: { motion: false } }}><form>{location.search === '?trees' ? trees : selects}</form></ConfigProvider>,
));
