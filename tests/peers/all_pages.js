// node all_pages.js ESCPIPE ARCHIVE...
// Extracts each archive: the output must be valid UTF-8 and JSON, the same for any number of
// threads, and have exactly the pages that warcio finds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { WARCParser } from "warcio";
import { decompress, run } from "./support.js";

const [escpipe, ...archives] = process.argv.slice(2);
if (archives.length === 0) throw new Error("usage: node all_pages.js ESCPIPE ARCHIVE...");

function isPage({ warcType, warcContentType, httpHeaders }) {
  if (warcType === "conversion") return /^text\/plain/i.test(warcContentType);
  if (warcType !== "response" && warcType !== "resource") return false;
  if (httpHeaders && httpHeaders.statusCode !== 200) return false;
  const type = httpHeaders ? httpHeaders.headers.get("Content-Type") : warcContentType;
  return /^(text\/html|application\/xhtml\+xml)/i.test(type);
}

async function pageIds(archive) {
  const ids = [];
  for await (const record of new WARCParser([decompress(readFileSync(archive))])) {
    if (isPage(record)) ids.push(record.warcHeader("WARC-Record-ID"));
  }
  return ids;
}

const fields = "id url date charset title text links html".split(" ").flatMap((name) => ["-f", name]);
let total = 0;
for (const archive of archives) {
  const extract = (threads) => run(escpipe, ["extract", "-j", threads, ...fields, archive]);
  const output = extract("1");
  for (const threads of ["2", "7"]) assert.ok(extract(threads).equals(output), `-j ${threads}`);
  const lines = new TextDecoder("utf-8", { fatal: true }).decode(output).split("\n").slice(0, -1);
  const pages = lines.map((line) => JSON.parse(line));
  assert.deepEqual(pages.map((page) => page.id), await pageIds(archive), archive);
  for (const link of pages.flatMap((page) => page.links ?? [])) assert.match(link, /^https?:\/\/[!-~]+$/);
  console.log(`${basename(archive)}: ${pages.length} pages`);
  total += pages.length;
}
assert.ok(total > 0, "no page was found");
