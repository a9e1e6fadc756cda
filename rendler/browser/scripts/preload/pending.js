// Work that the page has begun and that takes real time, for which its clock waits.
// Each is waited for a moment. That is enough for the browser to have reported a request, which
// settle.py then waits for to its end.
(clock, native) => {
  const MOMENT = 1000; // ms
  const POLL_AFTER = 3; // equal requests
  const { apply, construct } = Reflect;
  const state = { count: 0, begun: 0, ended: 0, unanswered: 0 };

  const begin = (state.begin = (milliseconds = MOMENT) => {
    let isOpen = true;
    const end = () => void (isOpen && ((isOpen = false), state.count--, state.ended++));
    state.count++;
    state.begun++;
    native.setTimeout(end, milliseconds);
    return end;
  });

  const asked = Object.create(null);
  const beginRequest = (url, body) => {
    const name = `${url} ${typeof body === "string" ? body : ""}`.replace(/\d{10,}/g, "");
    clock.noteRequest();
    if ((asked[name] = (asked[name] ?? 0) + 1) > POLL_AFTER) clock.notePoll();
    return begin();
  };

  // Chromium reports no end for a request whose body nobody reads, so a copy of each is read.
  const { fetch, WritableStream } = window;
  window.fetch = async function (target, options) {
    const end = beginRequest(target?.url ?? target, options?.body);
    try {
      const response = await apply(fetch, window, arguments);
      response.clone().body?.pipeTo(new WritableStream()).then(end, end) ?? end();
      return response;
    } catch (error) {
      end();
      throw error;
    }
  };
  const urls = new WeakMap();
  const { open, send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (_, url) {
    urls.set(this, url);
    return apply(open, this, arguments);
  };
  XMLHttpRequest.prototype.send = function (body) {
    this.addEventListener("loadend", beginRequest(urls.get(this), body), { once: true });
    return apply(send, this, arguments);
  };

  const awaitAnswer = (source) => {
    const end = begin();
    let isAnswered = false;
    state.unanswered++;
    const onReply = () => void (isAnswered || ((isAnswered = true), state.unanswered--, end()));
    for (const type of ["message", "error", "close"]) source.addEventListener(type, onReply, { once: true });
    return source;
  };
  for (const name of ["WebSocket", "EventSource"]) {
    window[name] = window[name].prototype.constructor = new Proxy(window[name], {
      construct: (...call) => awaitAnswer(construct(...call)),
    });
  }
  // A worker that is sent a message in every frame is not waited for each time.
  const messages = new WeakMap();
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function () {
    messages.set(this, (messages.get(this) ?? 0) + 1);
    if (messages.get(this) <= POLL_AFTER) awaitAnswer(this);
    return apply(postMessage, this, arguments);
  };

  const { then } = native.Promise.prototype;
  const awaitPromise = (promise, end) => apply(then, promise, [end, end]);
  const awaitEvent = (target, end) => {
    for (const type of ["success", "complete", "error", "abort"]) target.addEventListener(type, end);
  };
  for (const [owner, awaitEnd, ...names] of [
    [window.WebAssembly, awaitPromise, "compile", "compileStreaming", "instantiate", "instantiateStreaming"],
    [window, awaitPromise, "createImageBitmap"],
    [window.IDBFactory?.prototype, awaitEvent, "open"],
    [window.IDBDatabase?.prototype, awaitEvent, "transaction"],
  ]) {
    for (const name of owner ? names : []) {
      const start = owner[name];
      owner[name] = function () {
        const result = apply(start, this, arguments);
        awaitEnd(result, begin());
        return result;
      };
    }
  }
  return state;
}
