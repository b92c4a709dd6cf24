// node legacy_charsets.js ESCPIPE FOLDER
// FOLDER has a folder of real pages for each charset, named by its label. In an archive, every page
// must be read right if it or HTTP declares that charset, and 95% if nothing does.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { TextDecoder } from "@exodus/bytes/encoding.js";
import { run } from "./support.js";

const [escpipe, folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: node legacy_charsets.js ESCPIPE FOLDER");

const DECLARATIONS = /<\?xml[^>]*>|<meta[^>]*charset[^>]*>/gi;

// Bytes are held as strings of one character for each.
const pages = readdirSync(folder).flatMap((label) =>
  readdirSync(join(folder, label)).map((name) => ({
    name: `${label}/${name}`,
    label,
    body: readFileSync(join(folder, label, name), "latin1").replace(DECLARATIONS, ""),
  })),
);

function response(name, type, body) {
  const block = `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\n\r\n${body}`;
  const headers = `WARC-Type: response\r\nWARC-Record-ID: ${name}\r\nContent-Length: ${block.length}`;
  return `WARC/1.1\r\n${headers}\r\n\r\n${block}\r\n\r\n`;
}

/** `serve` gives a page's Content-Type, and the declaration to put before it. */
function check(title, floor, serve) {
  const records = pages.map(({ name, label, body }) => {
    const [type, declaration] = serve(label);
    return response(name, type, declaration + body);
  });
  const input = Buffer.from(records.join(""), "latin1");
  const lines = run(escpipe, ["extract", "-f", "id", "-f", "charset", "-f", "html"], input).toString();
  const read = new Map(lines.trimEnd().split("\n").map((line) => JSON.parse(line)).map((page) => [page.id, page]));
  const wrong = pages.filter(({ name, label, body }) => {
    const text = new TextDecoder(label).decode(Buffer.from(body, "latin1"));
    return read.get(name)?.html !== serve("utf-8")[1] + text;
  });
  const right = pages.length - wrong.length;
  console.log(`${title}: ${right} of ${pages.length} right`);
  for (const { name } of wrong) console.log(`  ${name}: ${read.get(name)?.charset ?? "left out"}`);
  assert.ok(right > 0 && right >= floor * pages.length);
}

check("declared in HTTP", 1, (label) => [`text/html; charset=${label}`, ""]);
check("declared by meta", 1, (label) => ["text/html", `<meta charset="${label}">`]);
check("declared as XML", 1, (label) => ["application/xhtml+xml", `<?xml version="1.0" encoding="${label}"?>`]);
check("undeclared", 0.95, () => ["text/html", ""]);
