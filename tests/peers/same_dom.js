// node same_dom.js ESCPIPE CRAWL [SOUPS]
// Checks that parse5 builds the same DOM before and after html-decode:markup, for each page in the
// file CRAWL and for seeded tag soup, and that the filter still decodes most of what there is.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { decodeHTML } from "entities";
import { parse } from "parse5";

const [escpipe, crawlFile, soupCount = "30000"] = process.argv.slice(2);
if (!crawlFile) throw new Error("usage: node same_dom.js ESCPIPE CRAWL [SOUPS]");

/** Each page is one record of an archive, so that one process filters them all. */
function filterAll(pipeline, pages) {
  const record = (page) =>
    "WARC/1.1\r\nWARC-Type: resource\r\nContent-Type: text/html; charset=utf-8\r\n" +
    `Content-Length: ${Buffer.byteLength(page)}\r\n\r\n${page}\r\n\r\n`;
  const input = pages.map(record).join("");
  const output = execFileSync(escpipe, ["-F", "warc", pipeline], {
    input,
    maxBuffer: 1 << 30,
  });
  let at = 0;
  return pages.map(() => {
    const start = output.indexOf("\r\n\r\n", at) + 4;
    const end = start + Number(/Content-Length: (\d+)/.exec(output.toString("utf8", at, start))[1]);
    at = end + 4;
    return output.toString("utf8", start, end);
  });
}

const dom = (page) =>
  JSON.stringify(parse(page), (key, value) => (key === "parentNode" ? undefined : value));

function checkDoms(pages) {
  const results = filterAll("html-decode:markup", pages);
  // Both filters make a page's labels say UTF-8.
  const relabelled = filterAll("to-utf8", pages);
  let changed = 0;
  pages.forEach((page, i) => {
    if (page === results[i]) return;
    changed++;
    assert.ok(dom(relabelled[i]) === dom(results[i]), `another DOM for: ${page.slice(0, 2000)}`);
  });
  assert.ok(changed > 0, "no page was changed, so this shows nothing");
  return { results, changed };
}

function checkCrawl() {
  const crawl = readFileSync(crawlFile, "utf8");
  const pages = crawl.split(/(?<=<\/html>\s*\n)(?=<)|^(?=<!doctype)/im);
  console.log(`crawl: ${pages.length} pages, ${checkDoms(pages).changed} changed, same DOMs`);

  const escaped = pages.map((page) => page.replace(/[^\0-\x7f]/gu, (c) => `&#${c.codePointAt(0)};`));
  const eager = escaped.map((page) =>
    page.replace(/&#?\w+;/g, (reference) => {
      const text = decodeHTML(reference);
      return /[\0-\x7f]/.test(text) ? reference : text;
    }),
  );
  const size = (texts) => Buffer.byteLength(texts.join(""));
  const share = (size(escaped) - size(checkDoms(escaped).results)) / (size(escaped) - size(eager));
  console.log(`crawl as references: ${(100 * share).toFixed(1)}% of the bytes recovered`);
  assert.ok(share >= 0.8);
}

const words = (text) => text.trim().split(/\s+/);
const rawNames = words(`script script style style textarea title title noscript xmp iframe noembed
  noframes`);
const treeNames = [
  words("svg svg math g a path desc foreignObject mi mtext mglyph annotation-xml font p b div br"),
  words("svg foreignObject title desc a p b i li div span form button h1 hr math mi malignmark"),
  words("select select option optgroup input keygen template table tr td svg hr"),
  words("template template col colgroup table caption tr td svg math body head html frameset frame"),
];
const attributes = ["", "", "", "", "/", " a=&eacute;", " a='&copy=>&copy' b", ' color="&#xe9;"/',
  " encoding=text/html", " a=b/", " =&eacute; &eacute;=1", ' a="'];
const scraps = words(`&eacute; &eacute; &eacute; &#233 &notit; &copy= &amp; &lt; &#60; &nvlt; &#xFEFF;
  <!-- <!-- --> --> --!> <!--> <![CDATA[ ]]> > > < </ <? <! " ' = - & x <!doctype`).concat(" ", "\r", "\0");

function checkSoup() {
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 0x7fffffff) % n;
  const pick = (list) => list[below(list.length)];
  const soup = () => {
    const names = pick(treeNames);
    const open = [];
    const piece = () => {
      const kind = below(20);
      if (kind < 6) return pick(scraps);
      if (kind < 10) return `</${(kind < 9 && open.pop()) || pick(below(3) ? names : rawNames)}>`;
      const name = pick(kind < 13 ? rawNames : names);
      open.push(name);
      // Tells raw text from markup: the reference is in a comment or in text, by how the tag is read.
      const probe = kind === 10 ? `<!--</${open.pop()}>&eacute;-->` : "";
      return `<${below(8) ? name : name.toUpperCase()}${pick(attributes)}>${probe}`;
    };
    return `${Array.from({ length: 2 + below(30) }, piece).join("")}&eacute;`;
  };
  const { changed } = checkDoms(Array.from({ length: Number(soupCount) }, soup));
  console.log(`tag soup: ${soupCount} pages, ${changed} changed, same DOMs`);
}

checkCrawl();
checkSoup();
