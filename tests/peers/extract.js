// node extract.js IN.warc.gz
// The job of `escpipe extract`, done with warcio and htmlparser2, for the benchmark.
// It does less: it takes every page for UTF-8, and writes the text as one line.

import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { Parser } from "htmlparser2";
import { WARCParser } from "warcio";

function read(html) {
  const pieces = { title: [], text: [], script: [], style: [] };
  let inside = "text";
  new Parser({
    onopentagname: (name) => Object.hasOwn(pieces, name) && (inside = name),
    onclosetag: (name) => name === inside && (inside = "text"),
    ontext: (text) => pieces[inside].push(text),
  }).end(html);
  return { title: pieces.title.join(""), text: pieces.text.join("").replace(/\s+/g, " ") };
}

async function* extract(input) {
  for await (const record of new WARCParser(input)) {
    if (!record.httpHeaders?.headers.get("Content-Type")?.startsWith("text/html")) continue;
    const { warcTargetURI: url, warcDate: date } = record;
    const id = record.warcHeader("WARC-Record-ID");
    yield JSON.stringify({ id, url, date, ...read(await record.contentText()) }) + "\n";
  }
}

await pipeline(createReadStream(process.argv[2]), extract, process.stdout);
