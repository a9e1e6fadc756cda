// The panels of the further cases, by kind of fault. Every version of a page has its panel, and
// only a broken one has the fault. Each gives the element to blame, as its only DIV.
(dom, now) => {
  const { make } = dom;
  const random = (count) => crypto.getRandomValues(new Uint32Array(1))[0] % count;
  const line = (text, style = "") => make("div", style, text);
  const time = () => new Date(now).toLocaleTimeString("en-GB");

  const chart = () => {
    const canvas = Object.assign(make("canvas", "display: block"), { width: 200, height: 60 });
    const element = line("", "width: 200px");
    element.append(canvas);
    const draw = (heights) => {
      const pen = canvas.getContext("2d");
      pen.clearRect(0, 0, 200, 60);
      pen.fillStyle = "#7dd3fc";
      heights.forEach((height, index) => pen.fillRect(20 * index, 60, 16, -height));
    };
    return [element, draw];
  };
  const randomHeights = () => Array.from({ length: 10 }, () => 5 + random(55));
  const animate = (milliseconds, draw) => {
    const start = performance.now();
    const step = () => {
      const done = Math.min(1, (performance.now() - start) / milliseconds);
      draw(done);
      if (done < 1) requestAnimationFrame(step);
    };
    step();
  };

  return {
    "animated-chart": (isBroken) => {
      const [element, draw] = chart();
      const heights = [20, 35, 50, isBroken ? 15 : 45, 30, 55, 25, 40, 10, 50];
      animate(7000, (done) => draw(heights.map((height) => height * done)));
      return [element];
    },
    "count-up": (isBroken) => {
      const element = line("");
      const total = isBroken ? 1250 : 12500;
      animate(7000, (done) => (element.textContent = `${Math.round(total * done)} orders`));
      return [element];
    },
    "late-timer": (isBroken) => {
      const element = line("Checking your order");
      const result = isBroken ? "Your order was declined" : "Your order is confirmed";
      setTimeout(() => (element.textContent = result), 8000);
      return [element];
    },
    "closed-shadow-root": (isBroken) => {
      const element = line("");
      const words = `${isBroken ? "Out of stock" : "In stock"}, checked at ${time()}`;
      element.attachShadow({ mode: "closed" }).append(line(words));
      return [element];
    },
    "slow-api": (isBroken) => {
      const element = line("Loading your balance");
      const show = (text) => (element.textContent = text);
      fetch(`/slow-api?balance=${isBroken ? "0.00" : "49.00"}`).then((x) => x.text()).then(show);
      return [element];
    },
    "error-with-id": (isBroken) => {
      const error = `Payment service unavailable. Request id ${random(2 ** 32).toString(16)}`;
      return [line(isBroken ? error : "Your total is $49.00")];
    },
    "amount-beside-time": (isBroken) => [line(`${isBroken ? "$0.00" : "$49.00"}, updated ${time()}`)],
    "invisible-noise": (isBroken) => [line(`$49.00, updated ${time()}`, isBroken ? "color: white" : "")],
    "empty-canvas": (isBroken) => {
      const [element, draw] = chart();
      draw(isBroken ? [] : randomHeights());
      return [element];
    },
    "label-before-canvas": (isBroken) => {
      const [ground, draw] = chart();
      draw(randomHeights());
      setInterval(() => draw(randomHeights()), 250);
      const style = "position: absolute; left: 40px; top: 28px; width: 100px; background: #ddd";
      return [line(isBroken ? "Passkey" : "Wallet", style), ...ground.children];
    },
  };
}
