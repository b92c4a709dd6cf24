#!/usr/bin/env python3
"""Runs clang-tidy on all code, or on the files named. A header stands for the source beside it.

It reads how each file is compiled, so first run tools/test and, for fuzz/, `cmake --preset asan`.
It takes version 22 (conda-forge's clang-tools and clang-22), whose checks pass over the libraries'
headers. Parsing those is still most of its time, so the files that a unity build joins are checked
together. They are pasted, not included: some checks see the main file alone.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Ends each text. A run that does not report it has not checked that far.
PLANTED = "\nint planted(int x) {\n  int* none = NULL;\n  return x == x ? *none : 0;\n}\n"
# After a macro's definition, readability-duplicate-include starts afresh.
SEAM = "#define ESCPIPE_SEAM\n#undef ESCPIPE_SEAM\n"
SEAM_LINES = SEAM.count("\n")

FINDING = re.compile(r"^(?=\S+:\d+:\d+: (?:error|warning): )", re.MULTILINE)


@dataclass
class Unit:
    preamble: str
    sources: list[Path]
    flags: list[str]
    directory: Path

    def size(self) -> int:
        return sum(source.stat().st_size for source in self.sources)


def units_of(build: str) -> list[Unit]:
    database = ROOT / build / "compile_commands.json"
    units = []
    for entry in json.loads(database.read_text()) if database.exists() else []:
        file, words = Path(entry["file"]), shlex.split(entry["command"])
        preamble, sources = "", [file]
        if file.parent.name == "Unity":
            preamble, *parts = re.split('#include "(/.*)"', file.read_text())
            sources = [Path(name).resolve() for name in parts[::2]]
        flags = words[1 : words.index("-o")]
        units.append(Unit(preamble, sources, flags, Path(entry["directory"])))
    return units


def fixture_units() -> list[Unit]:
    """The install tests compile these, so the build has no command for them."""
    includes = [f"-I{path}" for path in ROOT.glob("[eft]*/**/include/escpipe/..")]
    return [
        Unit("", [source], includes + (["-std=c++20"] if source.suffix == ".cpp" else []), ROOT)
        for source in ROOT.glob("tests/*/*/fixtures/*.c*")
    ]


def units_for(sources: set[Path]) -> list[Unit]:
    """Units that have each of the sources once, the largest first."""
    chosen, left = [], set(sources)
    for unit in units_of("build") + units_of("build-asan") + fixture_units():
        unit.sources = [source for source in unit.sources if source in left]
        left -= set(unit.sources)
        if unit.sources:
            chosen.append(unit)
    if left:
        sys.exit(f"No build compiles {', '.join(sorted(map(str, left)))}")
    return sorted(chosen, key=Unit.size, reverse=True)


def paste(unit: Unit) -> tuple[str, list[str]]:
    """One text, and where each of its lines is from."""
    text, places = unit.preamble, ["preamble"] * unit.preamble.count("\n")
    for source in unit.sources:
        part = SEAM + source.read_text()
        text += part
        places += [f"{source}:{line + 1 - SEAM_LINES}" for line in range(part.count("\n"))]
    return text, places


def faults_of(unit: Unit) -> list[str]:
    text, places = paste(unit)
    configs = (folder / ".clang-tidy" for folder in unit.sources[0].parents)
    nearest = next(filter(Path.exists, configs))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, ".clang-tidy").symlink_to(ROOT / ".clang-tidy")  # for the nearest to inherit
        pasted = Path(folder, unit.sources[0].name)
        pasted.write_text(f"{text}{SEAM}#include <stddef.h>\n{PLANTED}")
        command = ["clang-tidy-22", "--quiet", f"--config-file={nearest}", str(pasted)]
        beside = [f"-iquote{source.parent}" for source in unit.sources]
        command += ["--", *unit.flags, *beside]
        result = subprocess.run(command, cwd=unit.directory, capture_output=True, text=True)

    def origin(match: re.Match[str]) -> str:
        line = int(match[1])
        return places[line - 1] if line <= len(places) else "planted:0"

    report = re.sub(re.escape(str(pasted)) + r":(\d+)", origin, result.stdout)
    findings = [finding for finding in FINDING.split(report) if finding]
    faults = [finding for finding in findings if not finding.startswith("planted:")]
    planted = "".join(finding for finding in findings if finding.startswith("planted:"))
    analysed = "-clang-analyzer-*" not in nearest.read_text()
    expected = ["misc-redundant-expression", *["clang-analyzer-core.NullDereference"] * analysed]
    if not faults and not all(check in planted for check in expected):
        return [f"{unit.sources[0]}: clang-tidy missed the planted faults\n{result.stderr}"]
    return faults


def main() -> None:
    named = [re.sub(r"\.h(pp)?$", r".c\1", name) for name in sys.argv[1:]]
    tracked = subprocess.check_output(["git", "ls-files", "--", *named], cwd=ROOT, text=True)
    sources = {
        ROOT / name
        for name in tracked.splitlines()
        if name.endswith((".c", ".cpp")) and not name.endswith("_windows.cpp")
    }
    units = units_for(sources)
    failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for faults in pool.map(faults_of, units):
            print(*faults, sep="", end="", flush=True)
            failed |= bool(faults)
    print(f"clang-tidy read {len(sources)} files in {len(units)} runs")
    sys.exit(failed)


if __name__ == "__main__":
    main()
