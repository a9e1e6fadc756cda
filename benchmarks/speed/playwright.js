// What a team would write for itself: a few tabs at once, whole-page shots, pixelmatch.
const fs = require("node:fs");
const os = require("node:os");
const pixelmatch = require("pixelmatch");
const { chromium } = require("playwright-core");
const { PNG } = require("pngjs");

const [executablePath, production, staging, list] = process.argv.slice(2);
const paths = fs.readFileSync(list, "utf8").trim().split("\n");
const differing = [];

const work = async (browser) => {
  const tab = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const shoot = async (url, path) => {
    await tab.goto(url);
    return PNG.sync.read(await tab.screenshot({ fullPage: true, path }));
  };
  for (let path; (path = paths.shift()); ) {
    const a = await shoot(production + path, `reference/${path}.png`);
    const b = await shoot(staging + path, `subject/${path}.png`);
    const isSameSize = a.width === b.width && a.height === b.height;
    if (!isSameSize || pixelmatch(a.data, b.data, null, a.width, a.height)) differing.push(path);
  }
};

(async () => {
  const browser = await chromium.launch({ executablePath });
  await Promise.all(Array.from({ length: 2 * os.availableParallelism() }, () => work(browser)));
  await browser.close();
  fs.writeFileSync("differing.json", JSON.stringify(differing));
})();
