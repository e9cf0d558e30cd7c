// Ant Design's hard pickers, each with a value, and Quill's heading picker.
import { AutoComplete, Cascader, ConfigProvider, Form, Segmented, Select, Tree, TreeSelect } from 'antd';
import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { useState } from 'react';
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
const start = {
  plain: 'i2', search: 'i2', many: ['i1', 'i28'], few: ['i1', 'i2', 'i3'], locked: 'i2', city: 'Paris', cascader: ['europe', 'spain'],
  cascaders: [['europe', 'spain']], tree: 'spain', searchTree: 'spain', checks: ['spain'], inline: ['spain'], view: 'List',
};

function App() {
  const [state, setState] = useState(start);
  window.state = state;
  const bind = (id) => ({ id, value: state[id], onChange: (value) => setState((now) => ({ ...now, [id]: value })) });
  const controls = {
    Plain: <Select {...bind('plain')} options={items} allowClear />,
    Search: <Select {...bind('search')} options={items} showSearch optionFilterProp="label" />,
    Many: <Select {...bind('many')} options={items} mode="multiple" />, // It searches the values, and so finds no label.
    Few: <Select {...bind('few')} options={items} mode="multiple" maxTagCount={1} optionFilterProp="label" />,
    Locked: <Select id="locked" value={state.locked} options={items} />,
    City: <AutoComplete {...bind('city')} options={[{ value: 'Paris' }, { value: 'York Beach' }, { value: 'York' }]} filterOption />,
    Cascader: <Cascader {...bind('cascader')} options={places} />,
    Cascaders: <Cascader {...bind('cascaders')} options={places} multiple />,
    Tree: <TreeSelect {...bind('tree')} treeData={places} />,
    'Search tree': <TreeSelect {...bind('searchTree')} treeData={places} showSearch treeNodeFilterProp="title" />,
    Checks: <TreeSelect {...bind('checks')} treeData={places} treeCheckable />,
    View: <Segmented {...bind('view')} options={['List', 'Board']} />,
  };
  return (
    <ConfigProvider theme={{ token: { motion: location.search === '?motion' } }}>
      <Form style={{ width: 500 }}>
        {Object.entries(controls).map(([label, control]) => (
          <Form.Item key={label} label={label} htmlFor={control.props.id} style={{ margin: 4 }}>{control}</Form.Item>
        ))}
        <Tree aria-label="Inline" checkable treeData={places} checkedKeys={state.inline} onCheck={bind('inline').onChange} />
      </Form>
    </ConfigProvider>
  );
}

const editor = document.body.appendChild(document.createElement('div'));
editor.textContent = 'Title';
window.quill = new Quill(editor, { theme: 'snow' });
createRoot(document.getElementById('app')).render(<App />);
