// A tree and an accordion of Ant Design, and an accordion of MUI. state holds what each has open.
import { Accordion, AccordionDetails, AccordionSummary } from '@mui/material';
import { Collapse, Tree } from 'antd';
import { createRoot } from 'react-dom/client';

window.state = { tree: false, collapse: false, accordion: false, checked: false };

createRoot(document.getElementById('app')).render(<>
  <Tree checkable treeData={[{ key: 'asia', title: 'Asia', children: [{ key: 'japan', title: 'Japan' }] }]}
    onExpand={(keys) => { window.state.tree = keys.length > 0; }} onCheck={() => { window.state.checked = true; }} />
  <Collapse items={[{ key: 'shipping', label: 'Shipping', children: 'By sea' }]}
    onChange={(keys) => { window.state.collapse = keys.length > 0; }} />
  <Accordion onChange={(_, open) => { window.state.accordion = open; }}>
    <AccordionSummary>Returns</AccordionSummary><AccordionDetails>Within a month</AccordionDetails>
  </Accordion>
</>);
