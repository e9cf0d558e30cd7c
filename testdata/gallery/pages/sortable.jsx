// Two connected lists, sorted by the library that the query names. state holds what the library reports.
import Sortable from 'sortablejs';

const app = document.getElementById('app');
app.innerHTML = `<style>#app {display: flex} ul {width: 240px} li {padding: 4px; border: 1px solid; list-style: none}</style>
  <ul>${['A', 'B', 'C', 'D'].map((name) => `<li id="${name}" data-id="${name}">${name}</li>`).join('')}</ul>
  <ul>${['X', 'Y'].map((name) => `<li id="${name}" data-id="${name}">${name}</li>`).join('')}</ul>`;
const lists = [...app.querySelectorAll('ul')];
const library = location.search.slice(1);

const load = (path) => new Promise((onload) => document.head.append(Object.assign(document.createElement('script'), { src: path, onload })));

async function start() {
  if (library === 'jquery') {
    await load('/npm/jquery/dist/jquery.min.js');
    await load('/npm/jquery-ui-dist/jquery-ui.min.js');
    const stop = () => { window.state = lists.map((list) => window.$(list).sortable('toArray').join('')).join(' '); };
    window.$(lists).sortable({ connectWith: 'ul', stop });
    stop();
    return;
  }
  const onEnd = () => { window.state = lists.map((list) => Sortable.get(list).toArray().join('')).join(' '); };
  for (const list of lists) Sortable.create(list, { group: 'all', animation: 100, forceFallback: library === 'fallback', onEnd });
  onEnd();
}
start();
