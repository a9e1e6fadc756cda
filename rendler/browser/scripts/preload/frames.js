// Lets the top document give commands to all its frames, whatever their origin.
// In a frame, `execute` gets each command. At the top, the result sends one and gathers the replies.
(native, execute) => {
  const HANDSHAKE = "rendler-frame";
  const SILENCE = 5000; // ms, after which a frame is no longer asked
  const { Promise } = native;

  if (window !== top) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = async ({ data }) => port1.postMessage(await execute(data));
    // Firefox keeps this window, and this script, when a frame's first blank document is replaced.
    addEventListener("pagehide", ({ target }) => target.URL === "about:blank" || port1.postMessage("gone"));
    // WebKit runs this even where a sandbox bars scripts, but then calls no listener.
    const probe = new EventTarget();
    probe.addEventListener("register", () => top.postMessage(HANDSHAKE, "*", [port2]));
    probe.dispatchEvent(new Event("register"));
    return async () => {};
  }

  let frames = null; // a linked list
  const register = (event) => {
    if (event.data !== HANDSHAKE) return;
    event.stopImmediatePropagation();
    const frame = { port: event.ports[0], source: event.source, next: frames };
    // A frame's new document takes the place of its old one.
    for (let each = frames; each; each = each.next) {
      if (each.source === frame.source) each.onMessage("gone");
    }
    frame.onMessage = (reply) => {
      frame.isGone ||= reply === "gone";
      frame.resolve?.(frame.isGone ? null : reply);
    };
    frame.port.onmessage = ({ data }) => frame.onMessage(data);
    frames = frame;
  };
  addEventListener("message", register, true);

  return async (command, onReply) => {
    for (let frame = frames; frame; frame = frame.next) {
      if (frame.isGone || !frame.source || frame.source.closed) continue;
      const timer = native.setTimeout(() => frame.onMessage("gone"), SILENCE);
      const reply = await new Promise((resolve) => {
        frame.resolve = resolve;
        frame.port.postMessage(command);
      });
      native.clearTimeout(timer);
      if (reply) onReply?.(reply);
    }
  };
}
