// Picking a date in the calendar that a read-only input opens.

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/**
 * @param {string} text
 * @returns {{year: number, month: number, day: number} | undefined} The month counts from 0; the day is 0 for a month's title.
 */
function dateIn(text) {
  const iso = /\b(\d{4})-(\d\d)-(\d\d)/.exec(text);
  if (iso) return { year: Number(iso[1]), month: Number(iso[2]) - 1, day: Number(iso[3]) };
  const month = MONTHS.findIndex((name) => new RegExp(`\\b${name}`, 'i').test(text));
  const year = /\d{4}/.exec(text);
  return month < 0 || !year ? undefined : { year: Number(year[0]), month, day: Number(/\b(\d\d?)(st|nd|rd|th)?\b/.exec(text)?.[1] ?? 0) };
}

/** @returns {{calendar: Element, days: Element[]} | undefined} The smallest visible element that holds a month's worth of day numbers. */
function openCalendar() {
  const shortestMonth = 28;
  const numbers = pageElements().filter((cell) => !cell.firstElementChild && /^\s*\d\d?\s*$/.test(cell.textContent ?? '') && isVisible(cell));
  const lastDay = numbers.findLast((cell, index) => Number(cell.textContent) === shortestMonth && Number(numbers[index - shortestMonth + 1]?.textContent) === 1);
  const grid = closestWhere(lastDay ?? null, (holder) => numbers.filter((cell) => encloses(holder, cell)).length >= shortestMonth);
  const calendar = closestWhere(grid, (holder) => monthButton(holder, 'next') ?? monthButton(holder, 'prev'));
  return grid && calendar && calendar !== document.body ? { calendar, days: numbers.filter((cell) => encloses(grid, cell)) } : undefined;
}

/**
 * @param {Element} calendar
 * @param {string} direction
 * @returns {Element | undefined}
 */
function monthButton(calendar, direction) {
  return elementsBelow(calendar).find((button) => {
    const signs = wordsOf(['aria-label', 'title', 'class', 'data-action'].map((attribute) => button.getAttribute(attribute) ?? '').join(' '));
    return signs.includes(direction) && !/\b(year|super|decade)\b/.test(signs) && !/^\s*\d+\s*$/.test(button.textContent ?? '') && isVisible(button);
  });
}

/**
 * @param {{value: string}} args
 * @returns {{date: boolean, id?: number, day?: boolean}} What to click next: the day, or the button that leads towards its month.
 */
commands.stepToDate = ({ value }) => {
  const wanted = dateIn(value);
  const open = wanted?.day ? openCalendar() : undefined;
  if (!wanted || !open) return { date: Boolean(wanted?.day) };
  const first = open.days.findIndex((cell) => Number(cell.textContent) === 1);
  const end = open.days.findIndex((cell, index) => index > first && Number(cell.textContent) === 1);
  const days = open.days.slice(first, end < 0 ? undefined : end);
  const labelled = [days[0], parentOf(days[0])].flatMap((cell) => ['aria-label', 'data-date', 'data-day', 'title'].map((attribute) => cell?.getAttribute(attribute) ?? ''));
  const header = [textOf(open.calendar, 80), ...elementsBelow(open.calendar).filter((field) => field.matches(FIELDS)).map(valueOf)].join(' ');
  const shown = [...labelled, header].map(dateIn).find(Boolean);
  if (!shown) return { date: true };
  const ahead = (wanted.year - shown.year) * 12 + wanted.month - shown.month;
  const next = ahead ? monthButton(open.calendar, ahead > 0 ? 'next' : 'prev') : days.find((cell) => Number(cell.textContent) === wanted.day);
  return { date: true, id: next && idOf(next), day: ahead === 0 };
};

/**
 * @param {{value: string}} args
 * @param {Element} field
 * @returns {boolean} Whether the field shows the date, in whatever order or spelling.
 */
commands.showsDate = ({ value }, field) => {
  const [wanted, held] = [dateIn(value), valueOf(field) ?? ''];
  if (!wanted) return false;
  const numbers = (held.match(/\d+/g) ?? []).map(Number);
  return numbers.includes(wanted.day) && (numbers.includes(wanted.year) || numbers.includes(wanted.year % 100))
    && (numbers.includes(wanted.month + 1) || held.toLowerCase().includes(MONTHS[wanted.month]));
};
