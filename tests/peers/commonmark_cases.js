// node commonmark_cases.js
// Writes the examples of the CommonMark specification as cases for html-markdown, one JSON line
// each: the HTML of an example must come back from its Markdown. Left out are those with raw HTML,
// an empty element, or a link that html-markdown drops.

import { Parser } from "commonmark";
import { tests } from "commonmark-spec";

const isDropped = (url) => /^[a-z][-+.a-z\d]*:/i.test(url) && !/^(https?|ftp|mailto|tel):/i.test(url);

function isOutOfReach(node) {
  if (node.type.startsWith("html_")) return true;
  if (node.destination && isDropped(node.destination)) return true;
  if (node.type === "code" || node.type === "code_block") return node.literal.trim() === "";
  return node.isContainer && node.type !== "image" && !node.firstChild;
}

function nodesOf(node) {
  const nodes = [node];
  for (let child = node.firstChild; child; child = child.next) nodes.push(...nodesOf(child));
  return nodes;
}

for (const example of tests) {
  // The specification shows a tab as an arrow.
  const [markdown, html] = [example.markdown, example.html].map((text) => text.replaceAll("→", "\t"));
  if (nodesOf(new Parser().parse(markdown)).some(isOutOfReach)) continue;
  console.log(JSON.stringify({ name: `example ${example.number}`, html, same_as: html }));
}
