import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/checkbox/checkbox.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/range/range.js';
import '@shoelace-style/shoelace/dist/components/rating/rating.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/components/textarea/textarea.js';
import { countries, initial, plans, roles, skills } from './shared/profile.js';

// Shoelace has no autocomplete, and no range of dates or of numbers.
const each = (tag, values) => values.map((value) => `<${tag} value="${value}">${value}</${tag}>`).join('');
const app = document.getElementById('app');
app.innerHTML = `<form style="display: grid; gap: 14px; width: 420px; margin: 20px">
  <sl-input name="name" label="Name" value="${initial.name}"></sl-input>
  <sl-textarea name="notes" label="Notes" rows="2" value="${initial.notes}"></sl-textarea>
  <sl-input name="seats" label="Seats" type="number" min="1" max="50" value="${initial.seats}"></sl-input>
  <sl-select name="role" label="Role" value="${initial.role}">${each('sl-option', roles)}</sl-select>
  <sl-select name="country" label="Country" value="${initial.country}">${each('sl-option', countries)}</sl-select>
  <sl-select name="skills" label="Skills" value="${initial.skills.join(' ')}" multiple clearable>${each('sl-option', skills)}</sl-select>
  <sl-radio-group name="plan" label="Plan" value="${initial.plan}">${each('sl-radio', plans)}</sl-radio-group>
  <sl-checkbox name="terms">Terms</sl-checkbox>
  <sl-switch name="alerts" checked>Alerts</sl-switch>
  <sl-range name="volume" label="Volume" value="${initial.volume}"></sl-range>
  <sl-rating name="stars" label="Stars" value="2"></sl-rating>
  <sl-input name="start" label="Start" type="date" value="${initial.start}"></sl-input>
</form>`;

const state = { ...initial, stars: 2 };
app.addEventListener('sl-change', ({ target }) => {
  const key = target.getAttribute('name');
  state[key] = { boolean: target.checked, number: Number(target.value) }[typeof state[key]] ?? target.value;
});
Promise.all([...app.querySelectorAll('[name]')].map((control) => control.updateComplete)).then(() => { window.state = state; });
