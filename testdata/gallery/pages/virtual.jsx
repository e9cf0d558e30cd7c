// Virtual lists of React: TanStack Virtual with measured rows and no roles, and react-window's list and grid.
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { Grid, List } from 'react-window';

// Every tenth message and the two after it read the same.
const messages = Array.from({ length: 150 }, (_, n) => (n % 10 < 3 ? 'Same again' : `Message ${n}${' and more'.repeat((n * 7) % 23)}`));
const names = Array.from({ length: 150 }, (_, n) => `Person ${n}`);
const cells = Array.from({ length: 40 }, (_, row) => Array.from({ length: 12 }, (__, column) => `r${row}c${column}`));

function Measured() {
  const scroller = useRef(null);
  const list = useVirtualizer({ count: messages.length, getScrollElement: () => scroller.current, estimateSize: () => 45 });
  return (
    <div id="tanstack" ref={scroller} style={{ height: 300, width: 300, overflow: 'auto' }}>
      <div style={{ height: list.getTotalSize(), position: 'relative' }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <div key={key} data-index={index} ref={list.measureElement}
            style={{ position: 'absolute', top: 0, width: '100%', transform: `translateY(${start}px)` }}>{messages[index]}</div>
        ))}
      </div>
    </div>
  );
}

const Person = ({ index, style, ariaAttributes }) => <div style={style} {...ariaAttributes}>{names[index]}</div>;
const Cell = ({ rowIndex, columnIndex, style, ariaAttributes }) => (
  <div style={style} {...ariaAttributes}>{cells[rowIndex][columnIndex]}</div>
);

createRoot(document.getElementById('app')).render(
  <div style={{ display: 'flex', gap: 10 }}>
    <Measured />
    <List id="window" rowComponent={Person} rowCount={names.length} rowHeight={25} rowProps={{}} style={{ height: 300, maxWidth: 300 }} />
    <Grid id="cells" cellComponent={Cell} cellProps={{}} rowCount={40} rowHeight={30} columnCount={12} columnWidth={100}
      style={{ height: 300, maxWidth: 400 }} />
  </div>,
);
window.state = { messages, names, cells };
