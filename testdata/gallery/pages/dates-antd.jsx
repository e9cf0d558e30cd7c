import { DatePicker, Form, InputNumber } from 'antd';
import dayjs from 'dayjs';
import { createRoot } from 'react-dom/client';

const may = [dayjs('2024-05-10'), dayjs('2024-05-20')];
const values = { stay: may, picked: may, empty: null, due: may[0], seats: 3, whole: 3 };
const plain = (value) => (dayjs.isDayjs(value) ? value.format('YYYY-MM-DD') : Array.isArray(value) ? value.map(plain) : value);
const publish = (all) => { window.state = Object.fromEntries(Object.entries(all).map(([key, value]) => [key, plain(value)])); };
const ends = (name) => ({ start: `${name}-start`, end: `${name}-end` });
const isClosed = (day) => day.date() === 13;

createRoot(document.getElementById('app')).render(
  <Form ref={() => window.state ?? publish(values)} initialValues={values} onValuesChange={(_, all) => publish(all)}>
    <Form.Item label="Stay" name="stay">
      <DatePicker.RangePicker id={ends('stay')} format="DD/MM/YYYY" disabledDate={isClosed} />
    </Form.Item>
    <Form.Item label="Picked" name="picked"><DatePicker.RangePicker id={ends('picked')} inputReadOnly format="D MMM YYYY" /></Form.Item>
    <Form.Item label="Empty" name="empty"><DatePicker.RangePicker id={ends('empty')} defaultPickerValue={may[0]} /></Form.Item>
    <Form.Item label="Due" name="due"><DatePicker needConfirm inputReadOnly /></Form.Item>
    <Form.Item label="Seats" name="seats"><InputNumber min={1} max={50} /></Form.Item>
    <Form.Item label="Whole" name="whole"><InputNumber precision={0} /></Form.Item>
  </Form>,
);
