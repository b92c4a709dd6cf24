// node same_links.js ESCPIPE [urltestdata.json]
// `extract -f links` resolves as Node's URL does, escapes aside, on seeded combinations of awkward
// parts. Given the URL Standard's test data, it also checks the http and https cases of that.

import { readFileSync } from "node:fs";
import { run } from "./support.js";

const words = (text) => text.trim().split(/\s+/);
const parts = {
  base: words(`http://a.example/b/c/d?q#f https://u:p@a.example:8 http://203.0.113.7.isp.example/x/
    https://[::1]//b//?a/b http://bücher.example/é/..`),
  start: words(String.raw`http:// https:// HTTP:/ https: // \\ /\/ ftp://`),
  user: words("@ u@ u:@ :@ :p@ u:p:@ a@b@ é:[@ ::@"),
  label: words(`a Example 0 1 09 010 0x 0X7f 0xg 255 256 65536 16777216 4294967295 4294967296
    99999999999999999999999 -1 a_b -a- ab--c a!$&'*+,;={~} a^b a|b a<b a%20b a%2Fb a%00 a%7F %41 %31
    %25 %zz %C3%A9 %E9 é É faß ☃ 💩 日本語 é* Ｇｏ ０Ｘｃ０ ％４１ a\u00ADb \u00AD a%C2%A0b a\u200Db \uFFFD
    \u0300a ⑴ ς xn--bcher-kva XN--Fa-Hia xn--ls8h xn--a xn-- xn--pokxncvks
    -é é- ab--é -☃- -ß xn----bga xn----9fa xn--ab---epa xn----a xn--_a-9ia ｘn--a ${"a".repeat(70)}`),
  dot: words(". . . . . .. 。 %2e"),
  piece: words("0 0 0 0000 1 aB ffff 00000 g 1.2.3.4 1.2.3 1.2.3.04 1.2.3.256 %31"),
  colon: words(": : : : : : ::"),
  port: words(": :0 :80 :443 :0080 :65535 :65536 :-1 :+1 :8a :%38 :99999999999999999999"),
  segment: words(String.raw`/ / / \ . .. .. %2e .%2E ... a b:c é %2F % ; | ^ [ ? ? # @ ~`),
};

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const any = (name) => parts[name][below(parts[name].length)];
const rarely = (text) => (below(4) === 0 ? text : "");
const some = (most, name, glue) =>
  Array.from({ length: 1 + below(most) }, (_, i) => (i && glue ? any(glue) : "") + any(name)).join("");

function host() {
  const zeros = Array.from({ length: 8 }, () => below(2)).join(":");
  if (below(20) === 0) return `[${zeros}]`;
  if (below(4) === 0) return `[${rarely("::")}${some(8, "piece", "colon")}${rarely("::")}]`;
  return some(1 + below(5), "label", "dot") + rarely(".");
}

function generated() {
  const base = any("base");
  const origin = below(3) ? any("start") + rarely(any("user")) + host() + rarely(any("port")) : "";
  const input = origin + (origin ? rarely("/" + some(6, "segment")) : some(8, "segment"));
  return { base, input, href: URL.canParse(input, base) ? new URL(input, base).href : undefined };
}

/** HTML cannot hold the others, and an empty link is none. */
const fitsAPage = ({ input }) => input?.isWellFormed() && !input.includes("\0") && /[^\0- ]/.test(input);
const isHttp = (url) => /^[\0- ]*https?:/i.test(url ?? "");

function record({ base, input }) {
  const page = `<a href="${input.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}">`.padEnd(1445);
  const headers = `WARC-Type: resource\r\nWARC-Target-URI: ${base ?? ""}\r\nContent-Type: text/html`;
  return `WARC/1.1\r\n${headers}\r\nContent-Length: ${Buffer.byteLength(page)}\r\n\r\n${page}\r\n\r\n`;
}

function check(name, cases) {
  const lines = run(process.argv[2], ["extract", "-f", "links"], cases.map(record).join(""));
  const links = String(lines).trimEnd().split("\n").map((line) => JSON.parse(line).links[0]);
  if (links.length !== cases.length) throw new Error(`${links.length} pages for ${cases.length} links`);
  const bytesOf = (url) => url?.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(`0x${hex}`));
  const wrong = cases
    .map((each, i) => ({ ...each, ours: links[i] }))
    .filter(({ href, ours }) => bytesOf(ours) !== bytesOf(isHttp(href) ? href : undefined));
  for (const { base, input, href, ours } of wrong.slice(0, 20)) console.log({ base, input, href, ours });
  console.log(`${name}: ${cases.length} links, ${links.filter(Boolean).length} kept, ${wrong.length} wrong`);
  if (wrong.length > 0) process.exitCode = 1;
}

check("Node's URL", Array.from({ length: 20000 }, generated));
if (process.argv[3]) {
  const cases = JSON.parse(readFileSync(process.argv[3])).filter(fitsAPage);
  check("the standard's data", cases.filter(({ input, base }) => isHttp(input) || isHttp(base)));
}
