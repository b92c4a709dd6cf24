// The race's runner for npm's entities. See ../runner.py.

import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { decodeHTML, escapeUTF8 } from "entities";

const filters = { "html-decode": decodeHTML, "html-encode": escapeUTF8 };

function run(filter, values) {
  return values.map((value) => {
    const result = filter(value);
    // V8 joins the pieces of a string only when it is first read, and that is part of the work.
    Number(result);
    return result;
  });
}

const manifest = new URL("../node_modules/entities/package.json", import.meta.url);
console.log(`${JSON.parse(readFileSync(manifest)).version} on Node.js ${process.versions.node}`);

let filter, values;
for await (const request of createInterface({ input: process.stdin })) {
  if (request) {
    const [pipeline, unit, source, target] = request.split("\t");
    const text = readFileSync(source, "utf8");
    filter = filters[pipeline];
    values = unit === "lines" ? text.replace(/\n$/, "").split("\n") : [text];
    writeFileSync(target, run(filter, values).join("\n"));
    console.log("ready");
  } else {
    const start = performance.now();
    run(filter, values);
    console.log((performance.now() - start) / 1000);
  }
}
