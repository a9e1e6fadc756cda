// Runs before the page's own scripts, and gives them another time and repeatable random numbers.
// `offset` is added to the clock, in ms. Without one the page is live, and keeps its secure numbers.
({ offset, seed }) => {
  let state = seed | 0;
  // A Weyl sequence, scrambled by two rounds of multiplying and shifting.
  const next = () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  Math.random = () => next() / 2 ** 32;
  performance.setResourceTimingBufferSize(10000);
  if (offset === null) return;

  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let at = 0; at < bytes.length; at++) bytes[at] = next();
    return array;
  };
  if (crypto.randomUUID) {
    crypto.randomUUID = () =>
      "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => (next() % 16).toString(16));
  }

  const RealDate = Date;
  const realNow = Date.now;
  const now = () => realNow() + offset;
  RealDate.now = now;
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, given, kind) => Reflect.construct(target, given.length ? given : [now()], kind),
  });
  const formats = Intl.DateTimeFormat.prototype;
  const { get } = Object.getOwnPropertyDescriptor(formats, "format");
  Object.defineProperty(formats, "format", {
    configurable: true,
    get() {
      const format = get.call(this);
      return (date = now()) => format(date);
    },
  });
  const { formatToParts } = formats;
  formats.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };

  // The jar goes by the real clock, so what a script sets to last would be dropped at once.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text) {
      const lasting = (whole, date) => (RealDate.parse(date) > now() ? "" : whole);
      cookie.set.call(this, String(text).replace(/;\s*expires=([^;]*)/i, lasting));
    },
  });
}
