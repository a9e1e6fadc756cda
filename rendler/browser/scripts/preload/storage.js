// Fills localStorage, sessionStorage and IndexedDB before a page's own scripts run, and leaves alone
// what they have changed. Each argument is by origin. read-storage.js has the form of a database.
(local, session, databases) => {
  const origin = `${location.origin}/`;
  const fill = (storage, items = {}) => {
    for (const [name, value] of Object.entries(items)) {
      if (storage.getItem(name) === null) storage.setItem(name, value);
    }
  };

  const revive = (data) => {
    if (Array.isArray(data)) return data.map(revive);
    if (data === null || typeof data !== "object") return data;
    const { $rendler: kind, value } = data;
    if (!kind) return Object.fromEntries(Object.entries(data).map(([name, each]) => [name, revive(each)]));
    if (kind === "undefined") return undefined;
    if (kind === "Number" || kind === "BigInt") return window[kind](value);
    if (kind === "RegExp") return new RegExp(...value);
    if (["Date", "Error", "Map", "Set"].includes(kind)) return new window[kind](revive(value));
    const { buffer } = Uint8Array.from(atob(value), (character) => character.charCodeAt(0));
    return kind === "ArrayBuffer" ? buffer : new window[kind](buffer);
  };

  // The page's own requests to open it wait in line behind this one, so they find it whole.
  const restore = ({ name, version, stores }) => {
    const revived = revive(stores); // before the page can replace what that needs
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = ({ oldVersion }) => {
      for (const { name, keyPath, autoIncrement, indexes, records } of oldVersion ? [] : revived) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of records) store.put(value, keyPath === null ? key : undefined);
      }
    };
    return new Promise((resolve) => {
      request.onsuccess = () => resolve(request.result.close());
      // An earlier document has moved it on to a later version. That is no error of the page.
      request.onerror = (event) => resolve(event.preventDefault());
    });
  };

  try {
    fill(localStorage, local[origin]);
    fill(sessionStorage, session[origin]);
    return Promise.all((databases[origin] ?? []).map(restore));
  } catch {
    return null; // A sandboxed frame has no storage.
  }
}
