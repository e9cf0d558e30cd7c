import { Checkbox, Label, RadioGroup, Select, Slider, Switch, ToggleGroup } from 'radix-ui';
import { useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { countries, initial, plans, roles, skills } from './shared/profile.js';

// Radix brings no styles, and has no text, number or date field and no autocomplete of its own.
const css = `
  form { width: 420px; margin: 20px; font: 15px sans-serif } form > div { display: flex; gap: 12px; align-items: center; margin: 14px 0 }
  .box { width: 24px; height: 24px; padding: 0 } [data-state=on], .box[data-state=checked] { background: #99f }
  .content { overflow: hidden; background: white; border: 1px solid } .popper { max-height: 200px }
  .item { height: 25px; padding: 0 25px; position: relative } .item[data-highlighted] { background: #99f }
  .tick { position: absolute; left: 4px }
  .slider { position: relative; display: flex; align-items: center; width: 200px; height: 20px; touch-action: none }
  .track { position: relative; flex-grow: 1; height: 3px; background: #ccc } .range { position: absolute; height: 100%; background: #339 }
  .thumb { display: block; width: 20px; height: 20px; border-radius: 10px; background: #339 }`;

function Profile() {
  const [state, setState] = useState({ ...initial, price: [20, 50] });
  useEffect(() => { window.state = { ...state, seats: Number(state.seats) }; });
  const set = (key) => (value) => setState((old) => ({ ...old, [key]: value }));
  const native = (key) => ({ id: key, value: state[key], onChange: (event) => set(key)(event.target.value) });
  const row = (key, label, control) => <div><Label.Root id={`${key}-label`} htmlFor={key}>{label}</Label.Root>{control}</div>;
  const select = (key, values, position) => (
    <Select.Root name={key} value={state[key]} onValueChange={set(key)}>
      <Select.Trigger id={key}><Select.Value /><Select.Icon /></Select.Trigger>
      <Select.Portal>
        <Select.Content className={`content ${position}`} position={position}>
          <Select.ScrollUpButton>▲</Select.ScrollUpButton>
          <Select.Viewport>
            {values.map((value) => (
              <Select.Item className="item" key={value} value={value}>
                <Select.ItemText>{value}</Select.ItemText><Select.ItemIndicator className="tick">✓</Select.ItemIndicator>
              </Select.Item>
            ))}
          </Select.Viewport>
          <Select.ScrollDownButton>▼</Select.ScrollDownButton>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
  const track = <Slider.Track className="track"><Slider.Range className="range" /></Slider.Track>;
  return (
    <form>
      <style>{css}</style>
      {row('name', 'Name', <input {...native('name')} />)}
      {row('notes', 'Notes', <textarea {...native('notes')} />)}
      {row('seats', 'Seats', <input type="number" min={1} max={50} {...native('seats')} />)}
      {row('role', 'Role', select('role', roles, 'item-aligned'))}
      {row('country', 'Country', select('country', countries, 'popper'))}
      {row('skills', 'Skills', (
        <ToggleGroup.Root type="multiple" aria-labelledby="skills-label" value={state.skills} onValueChange={set('skills')}>
          {skills.map((skill) => <ToggleGroup.Item key={skill} value={skill}>{skill}</ToggleGroup.Item>)}
        </ToggleGroup.Root>
      ))}
      {row('plan', 'Plan', (
        <RadioGroup.Root aria-labelledby="plan-label" value={state.plan} onValueChange={set('plan')}>
          {plans.map((plan) => (
            <span key={plan}>
              <RadioGroup.Item className="box" id={plan} value={plan}><RadioGroup.Indicator /></RadioGroup.Item>
              <label htmlFor={plan}>{plan}</label>
            </span>
          ))}
        </RadioGroup.Root>
      ))}
      {row('terms', 'Terms', (
        <Checkbox.Root className="box" id="terms" checked={state.terms} onCheckedChange={set('terms')}><Checkbox.Indicator /></Checkbox.Root>
      ))}
      {row('alerts', 'Alerts', (
        <Switch.Root className="box" id="alerts" checked={state.alerts} onCheckedChange={set('alerts')}><Switch.Thumb /></Switch.Root>
      ))}
      {row('volume', 'Volume', (
        <Slider.Root className="slider" value={[state.volume]} onValueChange={([value]) => set('volume')(value)}>
          {track}<Slider.Thumb className="thumb" aria-label="Volume" />
        </Slider.Root>
      ))}
      {row('price', 'Price', (
        <Slider.Root className="slider" step={5} minStepsBetweenThumbs={1} value={state.price} onValueChange={set('price')}>
          {track}<Slider.Thumb className="thumb" /><Slider.Thumb className="thumb" />
        </Slider.Root>
      ))}
      {row('start', 'Start', <input type="date" {...native('start')} />)}
    </form>
  );
}

createRoot(document.getElementById('app')).render(<Profile />);
