// The width that media queries see. On a phone, `innerWidth` grows with what overflows.
(() => {
  let [low, high] = [1, 10000];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (matchMedia(`(min-width: ${middle - 0.5}px)`).matches) low = middle;
    else high = middle - 1;
  }
  return low;
})()
