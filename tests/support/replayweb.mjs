// Opens an archive with ReplayWeb.page's engine, and asks it as a page in its frame would.
// Arguments: the folder in which the engine is installed, and the archive. Standard input has the
// requests as JSON. The last line of the output has the archive's pages and the answers.
import { openAsBlob, readFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, archive] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${folder}/node_modules/${path}`));
const PREFIX = "http://replay.test/w/";

await load("fake-indexeddb/auto/index.mjs");
const location = new URL(PREFIX);
Object.assign(globalThis, { self: globalThis, location, addEventListener() {} });
const { ArchiveRequest, SWCollections } = await load("@webrecorder/wabac/dist/swlib.js");

const collections = new SWCollections({ main: PREFIX, root: PREFIX, static: PREFIX, proxy: PREFIX });
await collections._init_db;
const blob = new Blob([await (await openAsBlob(archive)).arrayBuffer()]);
const file = { sourceUrl: `blob://${basename(archive)}`, name: basename(archive), size: blob.size, blob };
const report = (_, error) => error && console.error(error);
if (!(await collections.addCollection({ name: "c", file }, report))) process.exit(1);
const collection = await collections.getColl("c");

// A page's own requests name the WACZ that the page came from. A WARC has no such name.
const ask = async ({ url, timestamp, method, type, body }) => {
  const hashes = Object.keys(collection.store.waczNameForHash ?? {}).map((each) => `:${each}/`);
  for (const hash of hashes.length ? hashes : [""]) {
    const path = `${hash}${timestamp}id_/${url}`;
    const sent = method === "GET" ? {} : { body: Buffer.from(body, "base64") };
    const request = new Request(`${PREFIX}c/${path}`, { method, headers: { "content-type": type }, ...sent });
    const answer = await collection.handleRequest(new ArchiveRequest(path, request), { request });
    if (answer.date) {
      const bytes = Buffer.from(await answer.arrayBuffer()).toString("base64");
      return { status: answer.status, headers: Object.fromEntries(answer.headers), body: bytes };
    }
  }
  return null;
};

const answers = [];
for (const each of JSON.parse(readFileSync(0, "utf8"))) answers.push(await ask(each));
const pages = (await collection.store.getAllPages()).map(({ url }) => url);
process.stdout.write(`\n${JSON.stringify({ pages, answers })}\n`, () => process.exit());
