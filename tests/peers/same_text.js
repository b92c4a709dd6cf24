// node same_text.js ESCPIPE ORACLE PAGES_FOLDER CRAWL
// Compares html-text and html-links with an oracle, on the pages in a folder and in the file CRAWL.
// `node ORACLE MODULES_FOLDER BASE_URL PAGE...` prints {file, text, links} for each page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [escpipe, oracle, folder, crawlFile] = process.argv.slice(2);
if (!crawlFile) throw new Error("usage: node same_text.js ESCPIPE ORACLE PAGES_FOLDER CRAWL");

const run = (program, args) => execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 30 });

function splitCrawl(scratch) {
  const pages = readFileSync(crawlFile, "utf8").split(/(?<=<\/html>\s*\n)(?=<)|^(?=<!doctype)/im);
  return pages.map((page, i) => {
    const file = join(scratch, `crawl-${i}.html`);
    writeFileSync(file, page);
    return file;
  });
}

const asLines = (text) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
// A parser repeats a link that is left open across blocks, so only distinct ones are compared.
const distinct = (links) => [...new Set(links)].sort().join("\n");

function report(what, file, ours, theirs) {
  let at = 0;
  while (ours[at] === theirs[at]) at++;
  const around = (text) => JSON.stringify(text.slice(Math.max(0, at - 30), at + 50));
  console.log(`${file}: ${what} ${around(ours)}, not ${around(theirs)}`);
}

function compare(name, files) {
  const modules = fileURLToPath(new URL(".", import.meta.url));
  const lines = run(process.execPath, [oracle, modules, "http://example.org/", ...files]);
  const pages = lines.trimEnd().split("\n").map(JSON.parse);
  assert.equal(pages.length, files.length);
  const agrees = (what, ours, theirs) => {
    const same = pages.filter((page) => {
      const [got, wanted] = [ours(page.file), theirs(page)];
      if (got !== wanted) report(what, page.file, got, wanted);
      return got === wanted;
    });
    console.log(`${name}: the same ${what} on ${same.length} of ${pages.length} pages`);
    return same.length === pages.length;
  };
  const filtered = (filter, file) => run(escpipe, [`${filter}:charset=utf-8`, file]);
  const linksOf = (file) => distinct(filtered("html-links", file).split("\n").slice(0, -1));
  const text = agrees("text", (file) => filtered("html-text", file), (page) => asLines(page.text));
  const links = agrees("links", linksOf, (page) => distinct(page.links));
  return text && links;
}

const scratch = mkdtempSync(join(tmpdir(), "escpipe-pages-"));
try {
  const results = [
    compare("pages", readdirSync(folder).sort().map((name) => join(folder, name))),
    compare("crawl", splitCrawl(scratch)),
  ];
  assert.ok(results.every(Boolean), "no page may differ");
} finally {
  rmSync(scratch, { recursive: true });
}
