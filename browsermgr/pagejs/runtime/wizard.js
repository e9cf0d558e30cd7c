// Forms of several steps: their progress, their primary button and their confirmation.

import { closestWhere, elementsBelow, encloses, isInline, isVisible, pageElements, parentOf, styleOf } from './dom.js';
import { renderedBelow } from './dropdown.js';
import { fieldsIn } from './form.js';
import { holdsField } from './groups.js';
import { surface, topModal } from './modal.js';
import { nameOf } from './names.js';
import { recordRef } from './refs.js';
import { FIELDS, isPressable, roleOf, shownRole } from './roles.js';
import { isDisabled, isField } from './states.js';
import { clip, hasWords, textOf, wordsOf } from './text.js';
import { anyOf, wholeWords } from './words.js';

const NEVER_PRIMARY = anyOf(/^(no|not|don t|do not|add|edit|change|upload|browse|choose|show|hide|view|forgot)\b/, wholeWords(
  /cancel|close|dismiss|back|previous|prev|reset|clear|discard|delete|remove|skip|exit|quit|decline|reject|later|draft/,
  /start over|(log|sign) ?out|shopping|(continue|in|up) (with|as)|(next|previous) (month|year|slide|image)|abbrechen/,
  /zurück|schließen|annuler|retour|fermer|cancelar|cerrar|atrás|volver|annulla|indietro/,
));
const NEXT_WORDS = wholeWords(
  /next|continue|proceed|review|preview|forward|start|started|begin|weiter|suivant|continuer|siguiente|continuar|avanti/,
  /próximo|volgende/,
);
const SUBMIT_WORDS = wholeWords(
  /submit|send|apply|finish|complete|confirm|done|pay|buy|purchase|place (\w+ )?order|order now|book|register|sign ?up/,
  /create|subscribe|publish|donate|absenden|senden|envoyer|enviar|invia/,
);
/** "Next" says that something follows. "Continue" does not: it is as often the word on a form's last button. */
const NAMES_A_STEP = anyOf(/^p?review\b/, wholeWords(
  /next|forward|weiter|suivant|siguiente|avanti|próximo|volgende|step \d+|(to|and) p?review/,
));
const FINISH_WORDS = /\b(save|ok|update|(log|sign) ?in|join|search|go|accept|agree)\b/;

/** @returns {Element} surface(), but not a stray small form, such as a newsletter's, beside a wizard that has no form element. */
export function stepSurface() {
  const found = surface();
  if (found === topModal() || roleOf(found) !== 'form') return found;
  const main = [...document.querySelectorAll('main, [role=main]')].find(isVisible) ?? document.body;
  const loose = elementsBelow(main).filter((field) => isField(field) && isVisible(field)
    && !closestWhere(field, (holder) => holder.matches('form, header, footer, nav, aside')));
  return loose.length > fieldsIn(found).length ? main : found;
}

/**
 * @param {Element} root
 * @returns {Element} The largest part of the page that holds no other form, where a wizard may keep its buttons and its progress.
 */
export function formAreaOf(root) {
  const outermost = 'body, main, dialog, [role=main], [role=dialog]';
  let area = root;
  for (let holder = parentOf(area); holder && area !== topModal() && !area.matches(outermost); holder = parentOf(holder)) {
    if ([...holder.querySelectorAll('form')].some((form) => !encloses(form, root) && !encloses(root, form) && isVisible(form)
      && !form.closest('header, footer, nav, aside'))) {
      break;
    }
    area = holder;
  }
  return area;
}

/** @typedef {{step?: number, total?: number, percent?: number, label?: string}} Progress */

/**
 * @param {Element} area
 * @returns {Progress | undefined}
 */
export function progressIn(area) {
  const parts = renderedBelow(area);
  const bar = parts.find((part) => roleOf(part) === 'progressbar' && (part.hasAttribute('aria-valuenow') || part.hasAttribute('value'))
    && isVisible(part));
  /** @type {(...names: string[]) => number} */
  const measure = (...names) => Number(names.map((name) => bar?.getAttribute(name)).find(Boolean) ?? 0);
  const [now, least, most] = [
    measure('aria-valuenow', 'value'), measure('aria-valuemin'),
    measure('aria-valuemax', 'max') || (bar?.localName === 'progress' ? 1 : 100),
  ];
  const percent = bar && most > least ? Math.round((100 * (now - least)) / (most - least)) : undefined;
  const stated = /\b(?:step|page|part|question|section|schritt|étape|paso) (\d\d?) ?(?:of|\/|von|sur|de) ?(\d\d?)\b/i
    .exec(`${bar?.getAttribute('aria-valuetext')} ${textOf(area, 5000)}`);
  const marked = parts.find((part) => part.getAttribute('aria-current') === 'step' && isVisible(part))
    ?? parts.find((part) => /(^|[\s_-])(active|current)($|\s)/.test(part.getAttribute('class') ?? '')
      && /step|wizard|progress/i.test(`${part.className} ${part.parentElement?.className}`) && !holdsField(part) && isVisible(part));
  const item = marked?.closest('li, [role=listitem], [role=tab]') ?? marked;
  const items = [...item?.parentElement?.children ?? []]
    .filter((other) => other.localName === item?.localName && isVisible(other) && hasWords(textOf(other, 20)));
  const listed = item && items.length > 1 && items.includes(item)
    ? { step: items.indexOf(item) + 1, total: items.length, label: textOf(item, 80) } : undefined;
  const steps = stated ? { step: Number(stated[1]), total: Number(stated[2]), label: listed?.label } : listed;
  return steps || bar ? { ...steps, percent } : undefined;
}

/**
 * @param {Element} root
 * @param {Element} area
 * @returns {boolean} Whether the part that holds all the visible fields is followed by a hidden one of
 *   its kind, with fields or a button of its own. A field that is hidden among the others is no step.
 */
function hasHiddenStep(root, area) {
  const fields = fieldsIn(root).map(({ field }) => field);
  const inner = fields.length ? closestWhere(parentOf(fields[0]), (holder) => fields.every((field) => encloses(holder, field))) : null;
  return closestWhere(inner, (step) => {
    if (step === area || !encloses(area, step) || step.localName === 'label') return false;
    // The row of a form's only field is like the row of a field that shows on some condition.
    const isSection = fields.length > 1 || step.matches('section, fieldset, form, [role=tabpanel], [role=group]')
      || step.querySelector('button, h1, h2, h3, h4') !== null || /step|page/i.test(`${step.id} ${step.className}`);
    if (!isSection) return false;
    for (let next = step.nextElementSibling; next; next = next.nextElementSibling) {
      const sameKind = next.localName === step.localName
        && (!step.classList.length || !next.classList.length || [...step.classList].some((name) => next.classList.contains(name)));
      if (sameKind && !isVisible(next) && next.querySelector(`${FIELDS}, [type=submit]`)) return true;
    }
    return false;
  }) !== null;
}

/**
 * @param {Element} root
 * @param {Element} area
 * @param {Progress} [progress]
 * @returns {{id: number, name: string, final: boolean, mayLeadOn: boolean, disabled: boolean} | undefined} An
 *   action counts as final unless the page shows that another step follows. mayLeadOn is set if its words allow for one.
 */
export function primaryAction(root, area, progress) {
  const owned = root instanceof HTMLFormElement ? [...document.querySelectorAll('[form]')]
    .filter((button) => /** @type {HTMLButtonElement} */ (button).form === root) : [];
  const buttons = [...new Set([...renderedBelow(area), ...owned])]
    .filter((button) => ['button', 'link', 'clickable'].includes(shownRole(button)) && !isField(button) && isVisible(button));
  let [best, most] = [/** @type {Element | undefined} */ (undefined), 0];
  for (const button of buttons) {
    const [words, host] = [wordsOf(nameOf(button)), /** @type {ShadowRoot} */ (button.getRootNode()).host];
    const inside = encloses(root, button) || owned.includes(button);
    const aside = closestWhere(button, (holder) => !encloses(holder, root)
      && (['navigation', 'banner', 'contentinfo', 'complementary', 'search', 'tablist'].includes(roleOf(holder))
        || (!inside && holder.localName === 'form')));
    if (!words || NEVER_PRIMARY.test(words)
      || button.matches('[type=reset], [aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog]), '
        + '[formmethod=dialog][value=cancel]')) {
      continue;
    }
    const submits = button.matches('button, input') && ['submit', 'image'].includes(/** @type {HTMLButtonElement} */ (button).type)
      && /** @type {HTMLButtonElement} */ (button).form !== null;
    const stressed = /primary|\bcta\b/i.test(`${button.getAttribute('class')} ${host?.getAttribute('variant')}`);
    const worded = words.split(' ').length > 6 ? 0 : NEXT_WORDS.test(words) || SUBMIT_WORDS.test(words) ? 4
      : FINISH_WORDS.test(words) ? 2 : 0;
    if ((roleOf(button) === 'link' && !/btn|button/i.test(button.className) && !/^(next|continue)\b/.test(words))
      || (aside && topModal() !== root) || (!inside && worded < 4)) {
      continue;
    }
    const score = worded + (submits ? 1.5 : 0) + (stressed ? 1 : 0) + (/^(next|continue|submit)\b/.test(words) ? 2 : 0);
    // The last of equal scores wins, since a form's own button comes after those of its fields.
    if (score && score + (inside ? 3 : 0) >= most) [best, most] = [button, score + (inside ? 3 : 0)];
  }
  if (!best) return undefined;
  const words = wordsOf(nameOf(best));
  const stepsLeft = progress?.step && progress.total ? progress.total - progress.step : undefined;
  const last = (stepsLeft === 0 || (stepsLeft === undefined && progress?.percent === 100)) && !/\b(p?review)\b/.test(words);
  const follows = (stepsLeft ?? 0) > 0 || (progress?.percent ?? 100) < 100 || NAMES_A_STEP.test(words) || hasHiddenStep(root, area);
  const wordedOn = NEXT_WORDS.test(words) && !SUBMIT_WORDS.test(words) && !last;
  return {
    id: recordRef(best), name: clip(nameOf(best), 120), disabled: isDisabled(best),
    final: SUBMIT_WORDS.test(words) || last || !((wordedOn && follows) || (stepsLeft ?? 0) > 1), mayLeadOn: wordedOn,
  };
}

const CONFIRMING = wholeWords(
  /thank you|thanks|success(ful(ly)?)?|submitted/i,
  /(is|was|been|application|message|request) (sent|received|placed|confirmed|completed?|created|saved)/i,
  /(form|order|booking|registration|payment) (sent|received|placed|confirmed|completed?|created|saved)/i,
  /we(.ve| have)? received|(confirmation|reference|order) (number|code|id)|you.re (all set|registered|signed up)/i,
  /vielen dank|merci|gracias/i,
);
const NEGATING = anyOf(/n['’]t\b/i, wholeWords(
  /not|never|cannot|unable|fail(ed|ure)?|error|sorry|wrong|invalid|already|patience|please wait|being/i,
  /(will|to|can|must) be|once|before|until|if/i,
));

/** @type {(text: string) => boolean} */
export const confirms = (text) => text.split(/(?<=[.!?])\s/).some((sentence) => CONFIRMING.test(sentence) && !NEGATING.test(sentence))
  && !/\b(fail(ed|ure)|error|sorry|could ?n.?o?t|unable|but)\b/i.test(text);

/** @returns {string[]} The visible passages that say that something was sent or done. */
export function confirmations() {
  const blocks = new Set(pageElements().filter((element) => [...element.childNodes]
    .some((child) => child.nodeType === Node.TEXT_NODE && CONFIRMING.test(child.nodeValue ?? '')))
    .map((element) => closestWhere(element, (holder) => !isInline(styleOf(holder).display)) ?? element));
  return [...blocks].filter((block) => isVisible(block)
    && !closestWhere(block, (holder) => isField(holder) || isPressable(holder) || holder.localName === 'label'))
    .map((block) => textOf(block, 300)).filter(confirms).slice(0, 20);
}
