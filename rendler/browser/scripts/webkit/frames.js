// WebKitGTK evaluates in the top frame only. So a frame that its parent has given a name asks the
// host for expressions, and sends it each result. Pages cannot reach this world's handler.
addEventListener(
  "message",
  async (event) => {
    const name = event.data;
    if (typeof name !== "string" || !/^rendler-\w{32}$/.test(name)) return;
    event.stopImmediatePropagation();
    for (let outcome = "waits "; ; ) {
      const expression = await webkit.messageHandlers.rendler.postMessage(`${name} ${outcome}`);
      try {
        outcome = `gave ${await (0, eval)(expression)}`;
      } catch (error) {
        outcome = `threw ${error}`;
      }
    }
  },
  true,
);
