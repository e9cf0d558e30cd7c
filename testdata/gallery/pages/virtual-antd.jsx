// Ant Design's virtual table and dropdown, which hide their overflow and follow the wheel.
import { Select, Table } from 'antd';
import { createRoot } from 'react-dom/client';

const rows = Array.from({ length: 40 }, (_, n) => ({ key: n, a: `A${n}`, b: `B${n}` }));
const columns = ['a', 'b'].map((key) => ({ title: key.toUpperCase(), dataIndex: key, width: 200 }));

createRoot(document.getElementById('app')).render(
  <>
    <div id="table"><Table virtual pagination={false} scroll={{ x: 400, y: 300 }} dataSource={rows} columns={columns} /></div>
    <Select id="select" style={{ width: 200 }} options={rows.map(({ a }) => ({ value: a }))} />
  </>,
);
window.state = { rows };
