// Returns the lines of every text node that is drawn on the page. It goes by
// geometry alone, so that it shares no rule with the snapshot that it checks.
() => {
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const drawn = (node) => {
    const range = document.createRange();
    range.selectNode(node);
    let { left, top, right, bottom } = range.getBoundingClientRect();
    if (getComputedStyle(parentOf(node)).visibility !== 'visible') return false;
    for (let holder = parentOf(node); holder && holder !== document.body; holder = parentOf(holder)) {
      const style = getComputedStyle(holder);
      if (style.opacity === '0') return false;
      if (style.overflow !== 'hidden') continue;
      const box = holder.getBoundingClientRect();
      [left, top, right, bottom] = [Math.max(left, box.left), Math.max(top, box.top), Math.min(right, box.right), Math.min(bottom, box.bottom)];
    }
    return right - left > 1 && bottom - top > 1 && right + scrollX > 0 && bottom + scrollY > 0;
  };
  const texts = [];
  const collect = (root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.shadowRoot) collect(node.shadowRoot);
      if (node instanceof Text && node.data.trim() && drawn(node)) texts.push(...node.data.split('\n'));
    }
  };
  collect(document.body);
  return JSON.stringify(texts);
};
