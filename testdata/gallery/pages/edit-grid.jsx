import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
const app = document.getElementById('app');
app.style.height = '300px';
const rows = [{ id: 'A', stock: 5, limit: 10, share: 0.25, size: 'Small' }, { id: 'B', stock: 6, limit: 20, share: 0.5, size: 'Small' }];

createGrid(app, {
  rowData: rows,
  defaultColDef: { editable: true, width: 140 },
  columnDefs: [
    { field: 'id', editable: false },
    { field: 'stock', valueSetter: ({ data, newValue }) => newValue !== 99 && Boolean(Object.assign(data, { stock: newValue })) },
    { field: 'limit', valueSetter: ({ data, newValue }) => Boolean(Object.assign(data, { limit: Math.min(newValue, 50) })) },
    { field: 'share', valueFormatter: ({ value }) => `${Math.round(value * 100)}%` },
    { field: 'size', cellEditor: 'agSelectCellEditor', cellEditorParams: { values: ['Small', 'Large'] } },
  ],
  onFirstDataRendered: () => { window.state = rows; },
});
