// What the checks of archives share. Needs the zstd command.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export const run = (command, args, input) =>
  execFileSync(command, args, { input, maxBuffer: 1 << 30, stdio: "pipe" });

export function decompress(bytes) {
  const magic = bytes.readUInt32LE(0);
  if ((magic & 0xffff) === 0x8b1f) return gunzipSync(bytes);
  if (magic === 0xfd2fb528) return run("zstd", ["-d"], bytes);
  if (magic !== 0x184d2a5d) return bytes;
  const folder = mkdtempSync(join(tmpdir(), "escpipe-"));
  try {
    const dictionary = join(folder, "dictionary");
    writeFileSync(dictionary, decompress(bytes.subarray(8, 8 + bytes.readUInt32LE(4))));
    return run("zstd", ["-d", "-D", dictionary], bytes);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
