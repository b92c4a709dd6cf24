"""The rules of docs/architecture.md on what may depend on what, read off the sources."""

import graphlib
import re
import unittest
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["engine", "filters", "tools"]

MOST_FILES = 27
OUTSIDERS = re.compile(
    r"(?i:warc|wacz|nginx|powershell|\bspark\b)|\bARC\b|\bto-utf8\b"
    r"|\b(url|html|js|css)-(decode|encode|normalize|text|links|markdown)\b"
)
CITATION = re.compile(r'"Zstandard Compression for WARC Files 1.0"')


def files_in(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    return [path.relative_to(ROOT) for path in paths]


def sources_in(*folders):
    paths = (path for path in files_in(*folders) if path.suffix in (".c", ".h", ".cpp", ".hpp"))
    return {path: (ROOT / path).read_text() for path in paths}


def includes():
    """Each file of the product, with each of the project's headers that it includes."""
    sources = sources_in(*LAYERS)
    public = {str(path).partition("/include/")[2]: path for path in sources}
    for path, text in sources.items():
        for name in re.findall(r'(?m)^#include [<"](.*)[">]', text):
            for header in public.get(name), Path(name), path.parent / name:
                if header in sources:
                    yield path, header


def circle_in(arrows):
    graph = defaultdict(set)
    for user, used in arrows:
        if user != used:
            graph[str(used)].add(str(user))
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return " -> ".join(error.args[1])
    return None


def sibling_folders(user, used):
    """The folders at which two paths part. What lies above some folders is shared by them."""
    folders = (Path(str(path.parent).partition("/include/")[0]).parts for path in (user, used))
    shared = Path()
    for first, second in zip(*folders, strict=False):
        if first != second:
            return shared / first, shared / second
        shared /= first
    return shared, shared


class Layout(unittest.TestCase):
    maxDiff = None

    def test_arrows_point_from_tools_to_filters_to_the_engine(self):
        wrong = [
            f"{user} includes {used}"
            for user, used in includes()
            if LAYERS.index(user.parts[0]) < LAYERS.index(used.parts[0])
        ]
        self.assertEqual(wrong, [])

    def test_folders_form_no_circle(self):
        arrows = {sibling_folders(*include) for include in includes()}
        for below in "html", "charset":
            self.assertIn((Path("filters/page"), Path("filters", below)), arrows)
        self.assertIsNone(circle_in(arrows))

    def test_the_files_of_the_nginx_module_form_no_circle(self):
        """By calls as well, since one header can declare the functions of many files."""
        sources = sources_in("tools/nginx")
        definition = r"(?m)^(?!static)\w[\w\s*]*?(\w+)\([^;{]*\) \{"
        homes = {n: path for path, text in sources.items() for n in re.findall(definition, text)}
        self.assertGreater(len(homes), 10)
        arrows = [include for include in includes() if include[0] in sources]
        for path, text in sources.items():
            if path.suffix == ".c":
                arrows += [(path, homes[n]) for n in re.findall(r"\w+", text) if n in homes]
        self.assertIsNone(circle_in([path.with_suffix("") for path in pair] for pair in arrows))

    def test_no_folder_is_crowded(self):
        counts = Counter(path.parent for path in files_in(*LAYERS, "tests", "fuzz", "examples"))
        crowded = {
            str(folder): count
            for folder, count in counts.items()
            if count > MOST_FILES and not {"__pycache__", "node_modules", "seeds"} & {*folder.parts}
        }
        self.assertEqual(crowded, {})

    def test_the_engine_names_no_format_filter_or_host_outside_it(self):
        named = [
            f"{path}: {line.strip()}"
            for path, text in sources_in("engine").items()
            for line in text.splitlines()
            if OUTSIDERS.search(CITATION.sub("", line))
        ]
        self.assertEqual(named, [])


if __name__ == "__main__":
    unittest.main()
