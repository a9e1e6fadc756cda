// Gives the page repeatable random numbers. A live page keeps its secure ones.
({ seed, isReplay }) => {
  let state = seed | 0;
  const { imul } = Math;
  // A Weyl sequence, scrambled by two rounds of multiplying and shifting.
  const next = () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  Math.random = () => next() / 2 ** 32;
  if (!isReplay) return;

  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let at = 0; at < bytes.length; at++) bytes[at] = next();
    return array;
  };
  if (crypto.randomUUID) {
    crypto.randomUUID = () =>
      "xxxxxxxx-xxxx-4xxx-axxx-xxxxxxxxxxxx".replace(/x/g, () => (next() % 16).toString(16));
  }
}
