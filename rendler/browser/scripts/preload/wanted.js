// Runs before a replayed page's own scripts, and notes the failed requests that they have wanted:
// data whose answer they have looked at, unlike a report's, and files that they have tried to load.
(() => {
  const { apply } = Reflect;
  const { getOwnPropertyDescriptor, defineProperty } = Object;
  const seen = Object.create(null);

  const watch = ({ prototype }, urlName, names) => {
    const [statusOf, urlOf] = ["status", urlName].map((x) => getOwnPropertyDescriptor(prototype, x).get);
    for (const name of names) {
      const property = getOwnPropertyDescriptor(prototype, name);
      if (!property) continue;
      const part = property.get ? "get" : "value";
      const noting = new Proxy(property[part], {
        apply: (original, answer, given) => {
          if (apply(statusOf, answer, []) >= 400) seen[apply(urlOf, answer, [])] = true;
          return apply(original, answer, given);
        },
      });
      defineProperty(prototype, name, { ...property, [part]: noting });
    }
  };
  // Not `body`, which pending.js reads of each.
  watch(Response, "url", ["ok", "status", "headers", "json", "text", "blob", "bytes", "arrayBuffer"]);
  watch(XMLHttpRequest, "responseURL", ["status", "response", "responseText", "responseXML"]);

  // Loaders take the element of a script or a stylesheet away again when it fails.
  const failed = [];
  addEventListener("error", ({ target }) => void (failed[failed.length] = target), true);

  const urls = () => {
    let found = "";
    for (const { isConnected, src, href } of failed) if (isConnected === false) found += ` ${src ?? href}`;
    for (const url in seen) found += ` ${url}`;
    for (let at = 0; window[at]; at++) {
      try {
        found += window[at].__rendlerWanted.urls();
      } catch {
        // It is of another origin.
      }
    }
    return found;
  };
  defineProperty(window, "__rendlerWanted", { value: { urls } });
})()
