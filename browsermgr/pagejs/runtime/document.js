// Commands that describe the document as a whole.

export const info = () => ({
  url: location.href, title: document.title, userAgent: navigator.userAgent, viewport: { width: innerWidth, height: innerHeight },
});

export const pageSource = () => (document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '')
  + (document.documentElement?.outerHTML ?? '');

export const ping = () => {};
