// Gives the page the virtual clock's time. The clock begins at `startTime`, in ms since 1970, or
// without one at the real time.
({ startTime }, clock) => {
  const RealDate = Date;
  const { floor } = Math;
  const origin = floor(startTime ?? Date.now() - clock.now());
  const now = () => origin + floor(clock.read());

  // Mermaid, for one, names each diagram by the time, and would draw them all into the first.
  new MutationObserver((records) => {
    for (const { target } of records) if (`${target.id}`.endsWith(now())) clock.tick();
  }).observe(document, { subtree: true, attributeFilter: ["id"] });

  Performance.prototype.now = () => clock.read();
  Object.defineProperty(Performance.prototype, "timeOrigin", { configurable: true, get: () => origin });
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
  if (window.Temporal) {
    const { Now, Instant } = Temporal;
    Now.instant = () => Instant.fromEpochMilliseconds(now());
    Now.zonedDateTimeISO = (zone = Now.timeZoneId()) => Now.instant().toZonedDateTimeISO(zone);
    for (const part of ["Date", "Time", "DateTime"]) {
      Now[`plain${part}ISO`] = (zone) => Now.zonedDateTimeISO(zone)[`toPlain${part}`]();
    }
  }

  // The cookie jar goes by the real clock, so a date is turned into the time that is left.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text) {
      const timeLeft = (whole, date) => {
        const seconds = (RealDate.parse(date) - now()) / 1000;
        return isNaN(seconds) ? whole : `; max-age=${Math.ceil(seconds)}`;
      };
      const hasAge = /;\s*max-age=/i.test(text);
      cookie.set.call(this, hasAge ? text : String(text).replace(/;\s*expires=([^;]*)/i, timeLeft));
    },
  });
}
