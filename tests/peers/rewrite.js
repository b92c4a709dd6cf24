// node rewrite.js IN.warc.gz OUT.warc.gz
// The job of `escpipe -F warc html-decode:markup`, done with warcio and entities, for the benchmark.
// It does less: it takes every page for UTF-8, and decodes in scripts and comments too.

import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { decodeHTML } from "entities";
import { WARCParser, WARCRecord, WARCSerializer } from "warcio";

const options = { gzip: true, digest: { algo: "sha-1", prefix: "sha1:", base32: true } };

function decode(reference) {
  const text = decodeHTML(reference);
  return /[\0-\x7f]/.test(text) ? reference : text;
}

async function rewritten(record) {
  if (!record.httpHeaders?.headers.get("Content-Type")?.startsWith("text/html")) return record;
  const body = Buffer.from((await record.contentText()).replace(/&#?\w+;/g, decode));
  const { warcHeaders, httpHeaders } = record;
  warcHeaders.headers.delete("WARC-Block-Digest");
  warcHeaders.headers.delete("WARC-Payload-Digest");
  httpHeaders.headers.set("Content-Length", String(body.length));
  return Object.assign(new WARCRecord({ warcHeaders, reader: [body] }), { httpHeaders });
}

async function* rewrite(input) {
  for await (const record of new WARCParser(input)) {
    yield* new WARCSerializer(await rewritten(record), options);
  }
}

const [from, to] = process.argv.slice(2);
await pipeline(createReadStream(from), rewrite, createWriteStream(to));
