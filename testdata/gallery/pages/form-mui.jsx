import {
  Autocomplete, Checkbox, FormControl, FormControlLabel, FormLabel, InputLabel, MenuItem, Radio, RadioGroup, Select, Slider, Stack, Switch,
  TextField, Typography,
} from '@mui/material';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import dayjs from 'dayjs';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { cities, countries, initial, plans, roles, skills } from './shared/profile.js';

function Profile() {
  const [state, setState] = useState({ ...initial, start: dayjs(initial.start), price: [20, 50], tags: ['Lima'] });
  useEffect(() => { window.state = { ...state, seats: Number(state.seats), start: state.start?.format('YYYY-MM-DD') }; });
  const set = (key, value) => setState((old) => ({ ...old, [key]: value }));
  const byEvent = (key) => ({ value: state[key], onChange: (event) => set(key, event.target.value) });
  const byValue = (key) => ({ value: state[key], onChange: (_, value) => set(key, value) });
  const toggle = (key) => ({ checked: state[key], onChange: (event) => set(key, event.target.checked) });
  const select = (key, label, values, multiple) => (
    <FormControl>
      <InputLabel id={`${key}-label`}>{label}</InputLabel>
      <Select labelId={`${key}-label`} id={key} label={label} multiple={multiple} {...byEvent(key)}>
        {values.map((value) => <MenuItem key={value} value={value}>{value}</MenuItem>)}
      </Select>
    </FormControl>
  );
  return (
    <Stack component="form" spacing={2} sx={{ m: 3, width: 420 }}>
      <TextField label="Name" {...byEvent('name')} />
      <TextField label="Notes" multiline {...byEvent('notes')} />
      <TextField label="Seats" type="number" slotProps={{ htmlInput: { min: 1, max: 50 } }} {...byEvent('seats')} />
      {select('role', 'Role', roles)}
      {select('country', 'Country', countries)}
      {select('skills', 'Skills', skills, true)}
      <Autocomplete options={cities} {...byValue('city')} renderInput={(params) => <TextField {...params} label="City" />} />
      <Autocomplete multiple options={cities} {...byValue('tags')} renderInput={(params) => <TextField {...params} label="Tags" />} />
      <FormControl>
        <FormLabel id="plan-label">Plan</FormLabel>
        <RadioGroup row aria-labelledby="plan-label" name="plan" {...byEvent('plan')}>
          {plans.map((plan) => <FormControlLabel key={plan} value={plan} control={<Radio />} label={plan} />)}
        </RadioGroup>
      </FormControl>
      <FormControlLabel control={<Checkbox {...toggle('terms')} />} label="Terms" />
      <FormControlLabel control={<Switch {...toggle('alerts')} />} label="Alerts" />
      <Typography id="volume-label">Volume</Typography>
      <Slider aria-labelledby="volume-label" {...byValue('volume')} />
      <Slider getAriaLabel={() => 'Price'} getAriaValueText={(value) => `$${value}`} step={5} valueLabelDisplay="auto"
        {...byValue('price')} />
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker label="Start" value={state.start} onChange={(value) => set('start', value)} />
      </LocalizationProvider>
    </Stack>
  );
}

createRoot(document.getElementById('app')).render(<Profile />);
