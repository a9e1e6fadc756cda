// What differs from load to load, by kind and variant. `drawn` is the server's random number,
// and `now` its time. Rendler pins Math.random and the page's clock, so neither would be noise.
// Each piece is a custom element, so that it leaves every other element's :nth-of-type as it was.
(dom, drawn, now) => {
  const { make } = dom;
  const random = (count) => crypto.getRandomValues(new Uint32Array(1))[0] % count;
  const place = (anchor, name, style, ...children) => {
    const host = make(name, `display: block; margin: 8px 0; ${style}`);
    host.append(...children);
    anchor.after(host);
    return host;
  };

  const inText = (anchor, text) => {
    const element = make("live-text", "", `${text} `);
    dom.ownTexts(anchor)[0].before(element);
    return element;
  };
  const time = () => new Date(now + performance.now()).toLocaleTimeString("en-GB");

  const CREATIVES = [
    ["#c2410c", 90, "Summer sale", "Up to half off tents and boots"],
    ["#1d4ed8", 90, "Learn to sail", "Weekend courses on the coast"],
    ["#15803d", 140, "Fresh every morning", "Vegetable boxes from local farms"],
    ["#7e22ce", 60, "Night trains", "Wake up somewhere new"],
    ["#0f766e", 200, "A bank for small firms", "Open an account in ten minutes"],
  ];
  const slot = (anchor) => place(anchor, "promo-slot", "width: 468px; max-width: 100%");
  const textCreative = (index) => {
    const [color, height, headline, line] = CREATIVES[index];
    const card = make(
      "div",
      `box-sizing: border-box; height: ${height}px; padding: 8px; overflow: hidden;
       background: ${color}; color: white; font: 14px/20px sans-serif`,
    );
    card.append(make("div", "font-size: 18px; font-weight: bold", headline), make("div", "", line));
    return card;
  };
  const imageCreative = (index) => {
    const [color, height, headline] = CREATIVES[index];
    const image = make("img", "display: block; max-width: 100%");
    image.src = `data:image/svg+xml,${encodeURIComponent(
      `<svg xmlns="http://www.w3.org/2000/svg" width="468" height="${height}">
       <rect width="468" height="${height}" fill="${color}"/>
       <circle cx="${300 + 30 * index}" cy="30" r="50" fill="white" opacity="0.3"/>
       <text x="16" y="36" font-size="22" fill="white">${headline}</text></svg>`,
    )}`;
    return image;
  };

  const ring = (anchor) => {
    const element = make(
      "div",
      `box-sizing: border-box; width: 32px; height: 32px; border-radius: 50%;
       border: 4px solid #cbd5e1; border-top-color: #1d4ed8`,
    );
    place(anchor, "busy-sign", "padding: 8px", element);
    return element;
  };
  const everyFrame = (draw) => {
    const step = (time) => {
      draw(time + (drawn % 10_000));
      requestAnimationFrame(step);
    };
    step(performance.now());
  };
  const canvas = (anchor) => {
    const element = Object.assign(make("canvas", "display: block"), { width: 200, height: 60 });
    place(anchor, "live-chart", "", element);
    return (heightAt) => {
      const pen = element.getContext("2d");
      pen.fillStyle = "#f1f5f9";
      pen.fillRect(0, 0, 200, 60);
      pen.fillStyle = "#0369a1";
      for (let x = 0; x < 200; x += 10) pen.fillRect(x, 60, 8, -heightAt(x));
    };
  };

  const banner = (style) => () => {
    const element = make(
      "site-notice",
      `display: none; box-sizing: border-box; padding: 18px; background: #1e293b; color: white;
       font: 15px/20px sans-serif; ${style}`,
      "We use cookies to learn how this site is used.",
    );
    document.body.prepend(element);
    setTimeout(() => {
      element.style.display = "block";
      element.animate({ opacity: [0, 1] }, 600);
    }, 100 + random(1400));
  };
  const OVERLAID = "position: fixed; left: 0; right: 0; z-index: 99999;";

  return {
    clock: {
      ticking: (anchor) => {
        const element = inText(anchor, time());
        setInterval(() => (element.textContent = `${time()} `), 1000);
      },
      "load-time": (anchor) => inText(anchor, `Loaded in ${performance.now().toFixed(1)} ms.`),
      "request-id": (anchor) => inText(anchor, `Request ${drawn.toString(36)}`),
      "server-count": (anchor) => inText(anchor, `${drawn % 1500} reading now.`),
    },
    advert: {
      "server-image": (anchor, { creatives }) =>
        slot(anchor).append(imageCreative(drawn % creatives)),
      "server-text": (anchor, { creatives }) =>
        slot(anchor).append(textCreative(drawn % creatives)),
      script: (anchor, { creatives }) => slot(anchor).append(textCreative(random(creatives))),
      carousel: (anchor, { creatives }) => {
        const host = slot(anchor);
        let index = random(creatives);
        const turn = () => host.replaceChildren(imageCreative(index++ % creatives));
        turn();
        setInterval(turn, 3000);
      },
    },
    spinner: {
      css: (anchor) => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync("@keyframes busy-turn { to { transform: rotate(1turn) } }");
        document.adoptedStyleSheets.push(sheet);
        ring(anchor).style.animation = "busy-turn 0.9s linear infinite";
      },
      script: (anchor) => {
        const element = ring(anchor);
        everyFrame((time) => (element.style.transform = `rotate(${(time * 0.4) % 360}deg)`));
      },
    },
    canvas: {
      frames: (anchor) => {
        const draw = canvas(anchor);
        everyFrame((time) => draw((x) => 30 + 25 * Math.sin(x / 25 + time / 300)));
      },
      timer: (anchor) => {
        const draw = canvas(anchor);
        const refresh = () => draw(() => 5 + random(50));
        refresh();
        setInterval(refresh, 250);
      },
    },
    banner: {
      pushing: banner(""),
      "over-top": banner(`${OVERLAID} top: 0`),
      "over-bottom": banner(`${OVERLAID} bottom: 0`),
    },
  };
}
