import { AutoComplete, Cascader, Checkbox, DatePicker, Form, Input, InputNumber, Radio, Select, Slider, Switch, TreeSelect } from 'antd';
import dayjs from 'dayjs';
import { createRoot } from 'react-dom/client';
import { cities, countries, initial, plans, roles, skills } from './shared/profile.js';

const options = (values) => values.map((value) => ({ value, label: value }));
const branch = (value, children) => ({ value, label: value, children: options(children) });
const offices = [branch('Europe', ['Berlin', 'Madrid']), branch('Asia', ['Tokyo', 'Seoul'])];
const teams = [branch('Product', ['Design', 'Research']), branch('Operations', ['Finance', 'Legal'])];

const values = {
  ...initial, start: dayjs(initial.start), stay: [dayjs('2024-05-10'), dayjs('2024-05-20')], price: [20, 50], budget: 1000,
  office: ['Europe', 'Berlin'], team: 'Design',
};
const plain = (value) => (dayjs.isDayjs(value) ? value.format('YYYY-MM-DD') : Array.isArray(value) ? value.map(plain) : value);
const publish = (all) => { window.state = Object.fromEntries(Object.entries(all).map(([key, value]) => [key, plain(value)])); };

createRoot(document.getElementById('app')).render(
  <Form ref={() => window.state ?? publish(values)} labelCol={{ span: 6 }} wrapperCol={{ span: 14 }} style={{ maxWidth: 700 }}
    initialValues={values} onValuesChange={(_, all) => publish(all)}>
    <Form.Item label="Name" name="name"><Input /></Form.Item>
    <Form.Item label="Notes" name="notes"><Input.TextArea rows={2} /></Form.Item>
    <Form.Item label="Seats" name="seats"><InputNumber min={1} max={50} /></Form.Item>
    <Form.Item label="Budget" name="budget">
      <InputNumber formatter={(value) => `$ ${value}`.replace(/\B(?=(\d{3})+(?!\d))/g, ',')}
        parser={(text) => text.replace(/\$\s?|(,*)/g, '')} />
    </Form.Item>
    <Form.Item label="Role" name="role"><Select options={options(roles)} /></Form.Item>
    <Form.Item label="Country" name="country"><Select options={options(countries)} /></Form.Item>
    <Form.Item label="Skills" name="skills"><Select mode="multiple" allowClear options={options(skills)} /></Form.Item>
    <Form.Item label="City" name="city"><AutoComplete options={options(cities)} filterOption /></Form.Item>
    <Form.Item label="Office" name="office"><Cascader options={offices} /></Form.Item>
    <Form.Item label="Team" name="team"><TreeSelect treeData={teams} /></Form.Item>
    <Form.Item label="Plan" name="plan"><Radio.Group options={plans} /></Form.Item>
    <Form.Item name="terms" valuePropName="checked" label={null}><Checkbox>Terms</Checkbox></Form.Item>
    <Form.Item label="Alerts" name="alerts" valuePropName="checked"><Switch /></Form.Item>
    <Form.Item label="Volume" name="volume"><Slider /></Form.Item>
    <Form.Item label="Price" name="price"><Slider range step={5} /></Form.Item>
    <Form.Item label="Start" name="start"><DatePicker /></Form.Item>
    <Form.Item label="Stay" name="stay"><DatePicker.RangePicker /></Form.Item>
  </Form>,
);
