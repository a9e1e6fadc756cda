// Gives a function that waits for the next task. Between two timers, that lets promises go on, and
// a framework's own scheduler, such as React's, which sends itself messages through a port.
(native) => {
  const MESSAGE = "rendler-task";
  const MOST_TURNS = 8;
  const { apply } = Reflect;
  const { addEventListener, postMessage } = window;
  const { postMessage: postToPort } = MessagePort.prototype;
  const { port1, port2 } = new MessageChannel();
  let resume;
  let hasPosted = false;

  MessagePort.prototype.postMessage = function () {
    hasPosted = true;
    return apply(postToPort, this, arguments);
  };
  port1.onmessage = () => resume();
  const onMessage = (event) => event.data === MESSAGE && (event.stopImmediatePropagation(), resume());
  const listen = () => apply(addEventListener, window, ["message", onMessage, true]);
  listen();
  const after = (post) => new native.Promise((resolve) => ((resume = resolve), post()));

  // Ports are slow in Firefox and WebKit, so ours is used only to get in line behind the page's.
  return async () => {
    listen(); // document.open() drops listeners.
    await after(() => apply(postMessage, window, [MESSAGE, "*"]));
    for (let turn = 0; hasPosted && turn < MOST_TURNS; turn++) {
      hasPosted = false;
      await after(() => apply(postToPort, port2, [null]));
    }
  };
}
