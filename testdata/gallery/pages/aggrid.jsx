// ag-Grid with 12 columns, of which one is pinned at each side. The query may give rows, and late for
// rows that a data source delivers in blocks after a delay.
import { AllCommunityModule, ModuleRegistry, createGrid } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
const query = new URLSearchParams(location.search);
const fields = ['Id', 'Name', 'City', 'Stock', 'Price', 'Colour', 'Size', 'Note', 'Weight', 'Shelf', 'Sold', 'Total'];
const cities = ['Oban', 'Lyon', 'Graz', 'Turku', 'Porto'];
const rows = Array.from({ length: Number(query.get('rows') ?? 200) }, (_, index) => {
  const n = index + 1;
  const values = [
    n, `Item ${n}`, cities[n % 5], (n * 7) % 1000, (n * 13) % 500, ['red', 'green', 'blue'][n % 3], 'SML'[n % 3], n % 4 ? `note-${n}` : '',
    (n * 3) % 90, `S${n % 40}`, (n * 11) % 997, -n,
  ];
  return Object.fromEntries(fields.map((field, column) => [field, `${values[column]}`]));
});
const source = query.has('late') ? {
  rowModelType: 'infinite', cacheBlockSize: 50,
  datasource: {
    getRows: ({ startRow, endRow, successCallback }) => setTimeout(
      () => successCallback(rows.slice(startRow, endRow), endRow >= rows.length ? rows.length : -1), 150),
  },
} : { rowData: rows };

const app = document.getElementById('app');
app.style.height = '600px';
const grid = createGrid(app, {
  ...source,
  columnDefs: fields.map((field) => ({ field, width: 200, pinned: { Id: 'left', Total: 'right' }[field] })),
  onFirstDataRendered: () => {
    window.state = { rows, fields, grid };
  },
});
