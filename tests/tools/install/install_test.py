"""Installs the build, moves the tree, and uses it where it now is."""

import gzip
import re
import shutil
import unittest

from consumer import BUILD, DECODED, ENCODED, PIPELINE, ROOT, Consumer, run


class InstalledTree(Consumer):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved tree")
        cls.library = next(cls.prefix.glob("lib*/**/libescpipe.so"))

    def test_command(self):
        self.assertEqual(run(self.prefix / "bin/escpipe", PIPELINE, "--text", ENCODED), DECODED)

    def test_manual_page_and_completions(self):
        for name in (
            "man/man1/escpipe.1",
            "bash-completion/completions/escpipe",
            "zsh/site-functions/_escpipe",
            "fish/vendor_completions.d/escpipe.fish",
        ):
            self.assertIn("decode", (self.prefix / "share" / name).read_text())

    def test_pkg_config(self):
        search = {"PKG_CONFIG_PATH": self.library.parent / "pkgconfig"}
        self.assert_decodes(
            self.build_with_pkg_config(**search), LD_LIBRARY_PATH=self.library.parent
        )
        self.assert_decodes(self.build_with_pkg_config("--static", **search))

    def test_find_package(self):
        options = f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=jobs;records;net"
        build = self.build_with_cmake("find_package", *options)
        for program in "c_static", "cpp_static", "cpp_shared", "jobs", "records", "net":
            self.assert_decodes(build / program)
        self.assertEqual(run(build / "cpp_shared", "no-such-filter", ""), "wrong usage\n")

    def test_the_example_rewrites_an_archive(self):
        example = shutil.copy(ROOT / "examples/rewrite_archive.cpp", self.folder)
        options = f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=jobs", f"-DEXAMPLE={example}"
        build = self.build_with_cmake("find_package", *options)
        before, after = self.folder / "in.warc.gz", self.folder / "out.warc.gz"
        before.write_bytes(gzip.compress((ROOT / "examples/sample.warc").read_bytes()))
        run(build / "example", before, after)
        self.assertIn("Crème brûlée, #", run(self.prefix / "bin/escpipe", "extract", after))

    def test_an_unknown_component_is_named(self):
        with self.assertRaisesRegex(AssertionError, "no component 'nett'"):
            options = f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCOMPONENTS=nett"
            self.build_with_cmake("find_package", *options)

    def test_python(self):
        package = next(self.prefix.glob("**/escpipe/py.typed")).parent
        self.assert_python_decodes(self.prefix, PYTHONPATH=package.parent)

    def test_one_version_number(self):
        version = self.library.resolve().name.removeprefix("libescpipe.so.")
        self.assertIn(f'\nversion = "{version}"\n', (ROOT / "pyproject.toml").read_text())

    def test_nothing_leads_back_to_the_build(self):
        for path in filter(lambda path: path.is_file(), self.prefix.rglob("*")):
            self.assertIn(self.prefix, path.resolve().parents)
            content = path.read_bytes()
            if content.startswith(b"\x7fELF"):
                self.assertNotRegex(run("readelf", "-d", path), "RPATH|RUNPATH")
            elif path.suffix != ".a":
                for place in ROOT, BUILD, self.folder:
                    self.assertNotIn(bytes(place) + b"/", content, path)

    def test_public_headers_need_no_private_one(self):
        include = self.prefix / "include"
        for header in include.rglob("*.h*"):
            for name in re.findall(r'#include (?:"|<(?=escpipe/))(.*)[">]', header.read_text()):
                self.assertTrue((include / name).is_file(), f"{header.name} includes {name}")

    def test_the_shared_library(self):
        dynamic = run("readelf", "-d", self.library)
        self.assertIn("soname: [libescpipe.so.0]", dynamic)
        needed = set(re.findall(r"Shared library: \[lib(.*)\.so", dynamic))
        self.assertEqual(needed - {"c", "m", "gcc_s", "stdc++"}, set())

    def test_each_c_function_has_a_symbol_version(self):
        listed = run("nm", "-Dj", "--defined-only", self.library).splitlines()
        self.assertIn("escpipe_new@@ESCPIPE_0.1", listed)
        self.assertEqual([s for s in listed if s.startswith("escpipe_") and "@@" not in s], [])

    def test_the_static_library_exports_nothing(self):
        plugin = self.folder / "plugin.so"
        whole = "-Wl,--whole-archive", self.library.with_suffix(".a"), "-Wl,--no-whole-archive"
        run("c++", "-shared", "-o", plugin, *whole)
        self.assertNotRegex(run("nm", "-DCj", "--defined-only", plugin), r"(?m)^(.* for )?escpipe")

    def test_no_charset_comes_from_the_system(self):
        self.assertNotIn("iconv", run("nm", "-D", self.library, self.prefix / "bin/escpipe"))

    def test_only_the_public_api_is_exported(self):
        listed = run("nm", "-DCj", "--defined-only", self.library).splitlines()
        versions = {line for line in listed if line.startswith("ESCPIPE_")}
        symbols = [line.partition("@@")[0] for line in listed if line not in versions]
        headers = {path.name: path.read_text() for path in self.prefix.glob("include/escpipe/*.h*")}
        in_c = {symbol for symbol in symbols if symbol.startswith("escpipe_")}
        self.assertEqual(in_c, set(re.findall(r"(escpipe_\w+)\(", headers["escpipe.h"])))
        public = re.findall(
            r"(?:class ESCPIPE_EXPORT |ESCPIPE_EXPORT .* )(\w+)[ (]", "".join(headers.values())
        )
        for symbol in set(symbols) - in_c:
            self.assertRegex(symbol, rf"^(.* for )?escpipe::v3::({'|'.join(public)})\b")


if __name__ == "__main__":
    unittest.main()
