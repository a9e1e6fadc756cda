// The document and what it has loaded. A script that failed may have no entry, but has an element.
JSON.stringify([
  ...[...document.querySelectorAll("script[src]")].map(({ src }) => [src, "script", 0]),
  ...["navigation", "resource"]
    .flatMap((kind) => performance.getEntriesByType(kind))
    .map(({ name, initiatorType, responseStatus }) => [name, initiatorType, responseStatus ?? 0]),
])
