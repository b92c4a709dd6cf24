// node valid_warc.js ESCPIPE ARCHIVE...
// Filters each archive and has warcio read the result: no record may be lost, and each is either
// the same bytes as before or true to its lengths and digests. Needs the zstd command.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import { WARCParser } from "warcio";
import { decompress, run } from "./support.js";

const [escpipe, ...archives] = process.argv.slice(2);
if (archives.length === 0) throw new Error("usage: node valid_warc.js ESCPIPE ARCHIVE...");

async function readRecords(bytes) {
  const parser = new WARCParser([bytes], { parseHttp: false });
  const records = [];
  for await (const record of parser) {
    const offset = parser.offset;
    const block = Buffer.from(await record.readFully());
    records.push({ offset, block, header: (name) => record.warcHeader(name) });
  }
  return records.map((record, i) => ({
    ...record,
    bytes: bytes.subarray(record.offset, records[i + 1]?.offset),
  }));
}

function base32(bytes) {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const digit = (five) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[parseInt(five.padEnd(5, "0"), 2)];
  return bits.match(/.{1,5}/g).map(digit).join("");
}

function checkDigest(name, before, after, bytes) {
  if (!before.header(name)) return assert.ok(!after.header(name));
  const [algorithm, old] = before.header(name).split(":");
  const raw = createHash(algorithm).update(bytes).digest();
  const value = old.length === 2 * raw.length ? raw.toString("hex") : base32(raw);
  assert.equal(after.header(name), `${algorithm}:${value}`);
}

/** `payloads` has the new payloads so far, by their old digests. */
function checkChanged(before, after, payloads) {
  const text = after.block.toString("latin1");
  const http = text.startsWith("HTTP/") ? /^[^]*?\n\r?\n/.exec(text)[0] : "";
  const oldDigest = before.header("WARC-Payload-Digest");
  if (after.header("WARC-Type") !== "revisit") {
    payloads.set(oldDigest, after.block.subarray(http.length));
  }
  const payload = payloads.get(oldDigest);
  new TextDecoder("utf-8", { fatal: true }).decode(payload);

  assert.equal(Number(after.header("Content-Length")), after.block.length);
  checkDigest("WARC-Block-Digest", before, after, after.block);
  checkDigest("WARC-Payload-Digest", before, after, payload);
  if (!http) return;
  assert.equal(Number(/^content-length: *(\d+)/im.exec(http)[1]), payload.length);
  assert.doesNotMatch(http, /^(content|transfer)-encoding:/im);
  assert.doesNotMatch(http, /^content-type:.*charset=(?!"?utf-?8)/im);
}

async function checkFiltered(archive, original, pipeline) {
  const output = run(escpipe, ["-F", "warc", "--compress", "gzip", pipeline, archive]);
  const members = await readRecords(output);
  const records = await readRecords(gunzipSync(output));
  assert.equal(records.length, original.length);
  const payloads = new Map();
  let changed = 0;
  records.forEach((record, i) => {
    assert.ok(gunzipSync(members[i].bytes).equals(record.bytes), "one member for each record");
    assert.equal(record.header("WARC-Record-ID"), original[i].header("WARC-Record-ID"));
    if (record.bytes.equals(original[i].bytes)) return;
    checkChanged(original[i], record, payloads);
    changed++;
  });
  return changed;
}

function checkTruncated(plain, last) {
  const input = plain.subarray(0, last.offset + Math.floor(last.bytes.length / 2));
  const { status, stderr } = spawnSync(escpipe, ["-F", "warc", "html-encode"], {
    input,
    stdio: ["pipe", "ignore", "pipe"],
  });
  assert.equal(status, 1);
  assert.match(stderr.toString(), new RegExp(`record at byte ${last.offset}: .*truncated`));
}

let total = 0;
for (const archive of archives) {
  const plain = decompress(readFileSync(archive));
  const original = await readRecords(plain);
  const decoded = await checkFiltered(archive, original, "html-decode:markup");
  const encoded = await checkFiltered(archive, original, "html-encode");
  checkTruncated(plain, original.at(-1));
  console.log(
    `${basename(archive)}: ${original.length} records; markup changed ${decoded}, html-encode ${encoded}`,
  );
  total += decoded + encoded;
}
assert.ok(total > 0, "no record was changed");
