// What the page's origin has stored, under the names of `Login`'s fields. preload/storage.js puts it
// back. A value that JSON cannot hold is written as `{$rendler: its kind, value}`.
async () => {
  const result = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  const base64 = (...buffer) =>
    btoa(Array.from(new Uint8Array(...buffer), (byte) => String.fromCharCode(byte)).join(""));

  const encode = (data) => {
    const kind = Object.prototype.toString.call(data).slice("[object ".length, -1);
    const special = (value) => ({ $rendler: kind, value });
    if (ArrayBuffer.isView(data)) return special(base64(data.buffer, data.byteOffset, data.byteLength));
    switch (kind) {
      case "Null":
      case "Boolean":
      case "String":
        return data;
      case "Undefined":
        return { $rendler: "undefined" };
      case "Number":
        return Number.isFinite(data) ? data : special(String(data));
      case "BigInt":
        return special(String(data));
      case "Date":
        return special(data.toJSON());
      case "RegExp":
        return special([data.source, data.flags]);
      case "Error":
        return special(data.message);
      case "ArrayBuffer":
        return special(base64(data));
      case "Map":
      case "Set":
        return special(Array.from(data, encode));
      case "Array":
        return Array.from(data, encode);
      case "Object":
        return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, encode(value)]));
      default:
        throw new TypeError(kind);
    }
  };

  const readStore = async (store) => {
    const { name, keyPath, autoIncrement } = store;
    const indexes = Array.from(store.indexNames, (each) => {
      const { name, keyPath, multiEntry, unique } = store.index(each);
      return { name, keyPath, multiEntry, unique };
    });
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
    const records = keys.flatMap((key, at) => {
      try {
        return [encode([key, values[at]])];
      } catch {
        return []; // It holds itself, or what cannot be copied, such as a Blob or a CryptoKey.
      }
    });
    return { name, keyPath, autoIncrement, indexes, records };
  };

  const readDatabase = async ({ name }) => {
    const database = await result(indexedDB.open(name));
    const read = (each) => readStore(database.transaction(each).objectStore(each));
    const stores = await Promise.all(Array.from(database.objectStoreNames, read));
    database.close();
    return { name, version: database.version, stores };
  };

  const all = await Promise.all((await indexedDB.databases()).map(readDatabase));
  const databases = all.filter((each) => each.stores.some((store) => store.records.length));
  return [location.href, { storage: { ...localStorage }, session_storage: { ...sessionStorage }, databases }];
}
