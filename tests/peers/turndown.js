// node turndown.js PAGE...
// Converts the pages with turndown, and prints the seconds that took, for the benchmark.

import { readFileSync } from "node:fs";
import Turndown from "turndown";

const pages = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const converter = new Turndown().remove(["script", "style", "noscript", "title"]);
const start = process.hrtime.bigint();
for (const page of pages) converter.turndown(page);
console.log(Number(process.hrtime.bigint() - start) / 1e9);
