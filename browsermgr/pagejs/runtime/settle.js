// Whether the page is still working on what an action set off.

/** A node that changes in this many separate batches is a clock or an animation, not an outcome. */
const RESTLESS = 4;
const MOST_MOTIONS = 2;
const LONGEST_AWAITED_ANIMATION = 700;
const REVEALING = /^(opacity|transform|translate|scale|visibility|display|(max)?height|(max)?width|top|left|right|bottom|margin.*|clipPath|gridTemplateRows)$/i;

const activity = {
  /** @type {MutationObserver | undefined} */
  observer: undefined,
  /** @type {WeakMap<Node, {batches: number, first: number, last: number}>} */
  changes: new WeakMap(),
  /** @type {WeakSet<Node>} */
  observed: new WeakSet(),
  /** Counts changes of nodes that are not restless. */
  count: 0,
  /** When the latest action began. */
  began: Infinity,
  /** @type {WeakSet<Animation>} */
  earlierAnimations: new WeakSet(),
  /** @type {WeakMap<Element, {latest: Animation, count: number}>} The motions of each element since then. */
  motions: new WeakMap(),
  /** @type {Map<Element, string>} What the browser's own validation has refused since it was last reported. */
  refused: new Map(),
};

/** @param {MutationRecord[]} records */
function noteChanges(records) {
  const now = performance.now();
  const restyled = new Set(records.filter((record) => record.attributeName === 'style').map((record) => record.target));
  for (const node of new Set(records.map((record) => record.target))) {
    const before = activity.changes.get(node);
    const [batches, first] = before && now - before.last < 250 ? [before.batches + 1, before.first] : [1, now];
    activity.changes.set(node, { batches, first, last: now });
    // A script that slides or fades an element is waited for as a CSS animation is.
    const passing = restyled.has(node) && first >= activity.began && now - first <= LONGEST_AWAITED_ANIMATION;
    if (batches < RESTLESS || passing) activity.count++;
  }
}

/** @param {Document | ShadowRoot} root */
function observeChanges(root) {
  if (activity.observed.has(root)) return;
  activity.observed.add(root);
  activity.observer ??= new MutationObserver(noteChanges);
  activity.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  root.addEventListener('invalid', (event) => {
    const field = /** @type {HTMLInputElement} */ (event.target);
    if (activity.refused.size < 20) activity.refused.set(field, field.validationMessage);
  }, true);
}

/** @returns {Promise<void>} Resolves once the page has drawn a frame and run its zero-delay timers. */
function nextFrame() {
  const undrawnPatience = 60;
  return new Promise((resolve) => {
    if (!scriptsRun) resolve();
    const timer = setTimeout(resolve, undrawnPatience);
    requestAnimationFrame(() => {
      clearTimeout(timer);
      setTimeout(resolve);
    });
  });
}

/** @returns {Promise<void>} Resolves once the tasks that are queued now have run. */
const nextTask = () => new Promise((resolve) => (scriptsRun ? setTimeout(resolve) : resolve()));

/**
 * @param {Animation} animation
 * @returns {boolean} Whether it ends soon and moves or reveals something. A change of colour does neither.
 */
function isPassingMotion(animation) {
  const { effect } = animation;
  if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
  return Number(effect.getComputedTiming().endTime) <= LONGEST_AWAITED_ANIMATION && effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => REVEALING.test(property)));
}

/**
 * Begins to follow the page, before an action.
 * @param {Element} [element] Its shadow root is followed too.
 */
function watchPage(element) {
  observeChanges(document);
  if (element) observeChanges(/** @type {Document | ShadowRoot} */ (element.getRootNode()));
  activity.began = performance.now();
  activity.earlierAnimations = new WeakSet(document.getAnimations());
  activity.motions = new WeakMap();
}

/**
 * @param {Animation} animation
 * @returns {boolean} Whether it is a passing motion that the action may have begun. An element that sets off again and again is a ticker.
 */
function isNewMotion(animation) {
  const target = isPassingMotion(animation) && /** @type {KeyframeEffect} */ (animation.effect).target;
  if (!target) return false;
  const before = activity.motions.get(target);
  const again = before !== undefined && before.latest.playState !== 'running';
  const earlier = activity.earlierAnimations.has(animation);
  const count = earlier ? MOST_MOTIONS + 1 : (before?.count ?? 1) + Number(again);
  activity.motions.set(target, { latest: animation, count });
  return count <= MOST_MOTIONS;
}

commands.watch = () => watchPage();

/** @returns {boolean} Whether the page says that it waits for no frame or short timer, and no animation runs. */
const pageIsIdle = () => !dispatchEvent(new Event('browserd:idle', { cancelable: true })) && !document.getAnimations().length;

/**
 * @param {{hurry?: boolean}} args With hurry, an idle page gets a few tasks in the place of a frame.
 * @returns {Promise<boolean>} Whether a frame went by in which nothing new happened.
 */
commands.settle = async ({ hurry }) => {
  observeChanges(document);
  const [count, x, y] = [activity.count, scrollX, scrollY];
  const idleTasks = 3; // Enough for a response's body to be read and a render to be scheduled.
  let idle = hurry && pageIsIdle();
  if (idle) {
    for (let task = 0; task < idleTasks; task++) await nextTask();
    idle = pageIsIdle();
  }
  if (!idle) await nextFrame();
  const moving = document.getAnimations().filter(isNewMotion).length > 0;
  return count === activity.count && x === scrollX && y === scrollY && !moving;
};

/** @returns {string[]} The browser's validation messages, which are drawn outside the page and so are in no snapshot. */
commands.takeValidation = () => {
  const messages = [...activity.refused].filter(([field]) => field.isConnected && field.matches(':invalid')).map(([field, message]) => `${headOf(field)}: ${message}`);
  activity.refused.clear();
  return messages;
};
