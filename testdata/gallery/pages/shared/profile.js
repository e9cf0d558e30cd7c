// The data of the form that each component library draws.

export const roles = ['Viewer', 'Editor', 'Owner'];
export const plans = ['Free', 'Team', 'Business'];
export const skills = ['Go', 'Rust', 'Python', 'Elixir', 'Haskell'];
export const cities = ['Lisbon', 'Lima', 'London', 'Oslo', 'Osaka', 'Ottawa'];
export const countries = ('Argentina Australia Austria Belgium Brazil Canada Chile Denmark Egypt Estonia Finland France Germany Ghana '
  + 'Greece Hungary Iceland India Ireland Italy Japan Kenya Latvia Mexico Nepal Norway Peru Poland Spain Sweden').split(' ');

export const initial = {
  name: 'Old name', notes: 'Old notes', seats: 3, role: 'Viewer', country: 'Austria', skills: ['Go', 'Rust'], city: 'Lisbon',
  plan: 'Free', terms: false, alerts: true, volume: 20, start: '2024-03-15',
};
