// Whether the page is still working on what an action set off.

/** A node that changes in this many separate batches is a clock or an animation, not an outcome. */
const RESTLESS = 4;
const LONGEST_AWAITED_ANIMATION = 700;
const REVEALING = /^(opacity|transform|translate|scale|visibility|display|(max)?height|(max)?width|top|left|right|bottom|margin.*|clipPath|gridTemplateRows)$/i;

const activity = {
  /** @type {MutationObserver | undefined} */
  observer: undefined,
  /** @type {WeakMap<Node, {batches: number, last: number}>} */
  changes: new WeakMap(),
  /** @type {WeakSet<Node>} */
  observed: new WeakSet(),
  /** Counts changes of nodes that are not restless. */
  count: 0,
  /** @type {WeakSet<Animation>} */
  earlierAnimations: new WeakSet(),
  /** @type {Map<Element, string>} What the browser's own validation has refused since it was last reported. */
  refused: new Map(),
};

/** @param {Iterable<Node>} nodes */
function noteChanges(nodes) {
  const now = performance.now();
  for (const node of new Set(nodes)) {
    const before = activity.changes.get(node);
    const batches = before && now - before.last < 250 ? before.batches + 1 : 1;
    activity.changes.set(node, { batches, last: now });
    if (batches < RESTLESS) activity.count++;
  }
}

/** @param {Document | ShadowRoot} root */
function observeChanges(root) {
  if (activity.observed.has(root)) return;
  activity.observed.add(root);
  activity.observer ??= new MutationObserver((records) => noteChanges(records.map((record) => record.target)));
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
  activity.earlierAnimations = new WeakSet(document.getAnimations());
}

commands.watch = () => watchPage();

/** @returns {Promise<boolean>} Whether a frame went by in which nothing new happened. */
commands.settle = async () => {
  observeChanges(document);
  const [count, x, y] = [activity.count, scrollX, scrollY];
  await nextFrame();
  const moving = document.getAnimations().some((animation) => !activity.earlierAnimations.has(animation) && isPassingMotion(animation));
  return count === activity.count && x === scrollX && y === scrollY && !moving;
};

/** @returns {string[]} The browser's validation messages, which are drawn outside the page and so are in no snapshot. */
commands.takeValidation = () => {
  const messages = [...activity.refused].filter(([field]) => field.isConnected && field.matches(':invalid')).map(([field, message]) => `${headOf(field)}: ${message}`);
  activity.refused.clear();
  return messages;
};
