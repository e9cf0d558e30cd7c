/** The size of the whole page, in CSS pixels. */
commands.extent = () => ({
  width: Math.max(innerWidth, document.documentElement?.scrollWidth ?? 0, document.body?.scrollWidth ?? 0),
  height: Math.max(innerHeight, document.documentElement?.scrollHeight ?? 0, document.body?.scrollHeight ?? 0),
});
