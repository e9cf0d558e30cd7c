import dayjs from 'dayjs';
import { createApp, h, reactive, watchEffect } from 'vue';
import { createVuetify } from 'vuetify';
import * as V from 'vuetify/components';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import 'vuetify/styles';
import { cities, countries, initial, plans, roles, skills } from './shared/profile.js';

const day = (text) => dayjs(text).toDate();
const iso = (date) => date && dayjs(date).format('YYYY-MM-DD');
const state = reactive({ ...initial, start: day(initial.start), stay: [day('2024-05-10'), day('2024-05-20')], price: [20, 50] });
const bound = (component, key, label, props, children) => h(component,
  { label, modelValue: state[key], 'onUpdate:modelValue': (value) => { state[key] = value; }, ...props }, children);

createApp({ render: () => h(V.VApp, () => h(V.VForm, { style: 'width: 480px; margin: 20px' }, () => [
  bound(V.VTextField, 'name', 'Name'),
  bound(V.VTextarea, 'notes', 'Notes', { rows: 2 }),
  bound(V.VNumberInput, 'seats', 'Seats', { min: 1, max: 50 }),
  bound(V.VSelect, 'role', 'Role', { items: roles }),
  bound(V.VSelect, 'country', 'Country', { items: countries }),
  bound(V.VSelect, 'skills', 'Skills', { items: skills, multiple: true, chips: true }),
  bound(V.VAutocomplete, 'city', 'City', { items: cities }),
  bound(V.VRadioGroup, 'plan', 'Plan', { inline: true }, () => plans.map((plan) => h(V.VRadio, { label: plan, value: plan }))),
  bound(V.VCheckbox, 'terms', 'Terms'),
  bound(V.VSwitch, 'alerts', 'Alerts'),
  bound(V.VSlider, 'volume', 'Volume', { step: 1 }),
  bound(V.VRangeSlider, 'price', 'Price', { step: 5, strict: true }),
  bound(V.VDateInput, 'start', 'Start'),
  bound(V.VDateInput, 'stay', 'Stay', { multiple: 'range' }),
])) }).use(createVuetify({ icons: { defaultSet: 'mdi', aliases, sets: { mdi } } })).mount('#app');

watchEffect(() => {
  window.state = JSON.parse(JSON.stringify({ ...state, start: iso(state.start), stay: [state.stay?.[0], state.stay?.at(-1)].map(iso) }));
});
