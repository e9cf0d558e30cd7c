/**
 * Runs in the page's own world before any of its scripts. It keeps the built-ins
 * that evaluation needs, and notes which elements listen for clicks, which an
 * isolated world cannot see.
 */
(function (/** @type {Builtins} */ builtins) {
  if ('__browserd' in globalThis) return;
  const { apply } = Reflect;
  const { defineProperty, getOwnPropertyDescriptor } = Object;
  const { addEventListener, dispatchEvent } = EventTarget.prototype;
  const [NativeEvent, NativeWeakRef, NativeElement] = [Event, WeakRef, Element];
  const { deref } = WeakRef.prototype;
  defineProperty(globalThis, '__browserd', { value: builtins });

  const mostUnreported = 20000;
  /** @type {WeakRef<EventTarget>[]} */
  let unreported = [];
  /** @param {unknown} target */
  const note = (target) => {
    if (target instanceof NativeElement && unreported.length < mostUnreported) unreported[unreported.length] = new NativeWeakRef(target);
  };
  // A proxy still looks native to a page that checks.
  EventTarget.prototype.addEventListener = new Proxy(addEventListener, {
    apply(target, self, args) {
      if (args[0] === 'click' || args[0] === 'mousedown' || args[0] === 'pointerdown') note(self);
      return apply(target, self, args);
    },
  });
  const onclick = getOwnPropertyDescriptor(HTMLElement.prototype, 'onclick');
  if (onclick?.set) {
    onclick.set = new Proxy(onclick.set, {
      apply(target, self, args) {
        if (args[0]) note(self);
        return apply(target, self, args);
      },
    });
    defineProperty(HTMLElement.prototype, 'onclick', onclick);
  }
  apply(addEventListener, globalThis, ['browserd:report', () => {
    const targets = unreported;
    unreported = [];
    for (let i = 0; i < targets.length; i++) {
      const target = apply(deref, targets[i], []);
      if (target && /** @type {Element} */ (target).isConnected) apply(dispatchEvent, target, [new NativeEvent('browserd:clickable', { composed: true })]);
      else if (target) unreported[unreported.length] = targets[i];
    }
  }]);
});
