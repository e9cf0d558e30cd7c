// The snapshot command: a walk, made ready for Go to add refs and the content of frames.

/**
 * Says on each line of identical controls which row or card it is in.
 * @param {Line[]} lines
 * @param {boolean} withText Where text is shown, links that lead to one place need no telling apart.
 */
function tellTwinsApart(lines, withText) {
  const controls = lines.filter((line) => line.element && !line.placed && isControl(line.element));
  for (const twins of Map.groupBy(controls, (line) => line.head).values()) {
    if (twins.length < 2) continue;
    const elements = twins.map((line) => /** @type {Element} */ (line.element));
    const destinations = new Set(elements.map((element) => element.getAttribute('href') ?? '#'));
    if (withText && destinations.size === 1 && !/^(#?$|javascript:)/.test([...destinations][0])) continue;
    contextsOf(elements).forEach((context, index) => {
      if (context) twins[index].tail += ` in ${quoted(context)}`;
    });
  }
}

/**
 * @param {WalkOptions} options
 * @param {Element} [target]
 */
commands.snapshot = (options, target) => {
  learnListeners();
  const walk = new Walk(options);
  if (target) walk.part(target);
  else if (options.view === 'surface' && document.documentElement && !topModal()) walk.part(surface());
  else if (options.view === 'surface' && topModal()) walk.modalAlone(/** @type {Element} */ (topModal()));
  else if (document.documentElement) walk.page(document.documentElement);
  walk.flush();
  tellTwinsApart(walk.lines, walk.withText);
  return {
    url: location.href,
    title: document.title,
    // One string a line is far cheaper to carry than one object.
    lines: walk.lines.map(({ depth, head, tail, element }) => [depth, element ? remember(element) : 0, element && isFrame(element) ? frameMark(element) : '', head, tail].join('\n')),
    refusals: activity.refused.size > 0,
    unvisited: walk.stopped ? Math.max((target ?? document).getElementsByTagName('*').length - walk.visited, 1) : 0,
    humanOnly: [...new Set([...walk.humanOnly, ...humanOnlyKinds()])].filter((kind) => options.humanOnly.includes(kind)),
  };
};

/**
 * @param {Element} frame
 * @returns {string} "remote" for a frame that was told to load an address, and "local" for one that its parent fills.
 */
function frameMark(frame) {
  return /^(about:|javascript:|$)/.test(frame.getAttribute('src') ?? '') || frame.hasAttribute('srcdoc') ? 'local' : 'remote';
}
