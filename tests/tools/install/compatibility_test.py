"""What was written against the last release still works. Needs git's history and abidiff."""

import re
import shutil
import sys
import unittest

from consumer import BUILD, ROOT, Consumer, run

RELEASE = "75545d3"
C_HEADERS = "tools/bindings/c/include"

# Tests of the release that no longer apply, by what holds today. Most expect a wrong result.
CORRECTED = {
    "its manual cannot name the options that came later": ["so_have_the_docs"],
    "nginx takes a gzip body that lacks only its trailer": ["damage_does_not_look_complete"],
    "escpipe_request filters multipart forms": ["other_bodies_pass_untouched"],
    "a body without a type is a page if it starts as HTML": ["other_records_are_copied"],
    "a body is read if stored decoded, or if bytes follow its last chunk": [
        "an_unreadable_body_is_copied_and_counted",
        "a_page_that_is_left_out_gives_a_warning",
    ],
    "--skip-existing refuses outputs with other keys": ["a_job_goes_on_where_it_stopped"],
}

# C++ is compatible as source only.
ONLY_THE_C_ABI = """
[suppress_function]
  symbol_name_not_regexp = ^escpipe_
[suppress_variable]
  symbol_name_not_regexp = ^escpipe_
"""

RUN_ALL_BUT = """
import sys, unittest
module, *left_out = sys.argv[1:]
def each(suite):
    return [t for s in suite for t in each(s)] if isinstance(suite, unittest.TestSuite) else [suite]
tests = each(unittest.defaultTestLoader.loadTestsFromName(module))
tests = [test for test in tests if test.id().rpartition(".test_")[2] not in left_out]
sys.exit(not tests or not unittest.TextTestRunner().run(unittest.TestSuite(tests)).wasSuccessful())
"""


def public_includes(source):
    folders = "engine/core", "filters/catalogue", "tools/bindings/c"
    return [f"-I{source}/{folder}/include" for folder in folders]


class Release(Consumer):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.old = cls.folder / "release"
        cls.prefix = cls.folder / "installed"
        run("git", "archive", "--prefix=release/", "-o", cls.folder / "tar", RELEASE, cwd=ROOT)
        run("tar", "-xf", "tar", cwd=cls.folder)
        run("cmake", "--install", BUILD, "--prefix", cls.prefix)
        cls.old_library = cls.c_abi_with_types(cls.old)
        cls.old_programs = cls.build_old_programs()

    @classmethod
    def c_abi_with_types(cls, source):
        """The library of a source tree without what its C functions call: one to link, not run."""
        library = cls.folder / f"abi-{source.name}/libescpipe.so"
        library.parent.mkdir()
        flags = "-std=c++20", "-g", "-fPIC", "-shared", "-DESCPIPE_BUILDING_SHARED", f"-I{source}"
        names = f"-Wl,-soname=libescpipe.so.0,--version-script={source}/tools/dev/cmake/exports.map"
        files = source.glob("tools/bindings/c/*.cpp")
        run("c++", *flags, *public_includes(source), names, *files, "-o", library)
        return library

    @classmethod
    def build_old_programs(cls):
        """Lays out today's product and the release's examples as the release's tests expect."""
        build = cls.folder / "build"
        options = f"-DCMAKE_PREFIX_PATH={cls.prefix}", f"-DRELEASE={cls.old}"
        run("cmake", "-GNinja", "-S", cls.fixtures / "release", "-B", build, *options)
        run("cmake", "--build", build)
        shutil.copy(BUILD / "bin/escpipe", build / "bin")
        for name in "lib", "share":
            (build / name).symlink_to(BUILD / name)
        return build

    def assert_decodes_the_sample(self, program, **variables):
        command = "sh", "-c", '"$0" "html-decode | url-decode" < examples/sample.html', program
        self.assertIn("Café “窓辺”", run(*command, cwd=self.old, **variables))

    def test_the_c_abi_has_only_grown(self):
        rules = self.folder / "suppressions"
        rules.write_text(ONLY_THE_C_ABI)
        headers = "--hd1", self.old / C_HEADERS, "--hd2", ROOT / C_HEADERS
        options = (
            "--no-added-syms",
            "--no-unreferenced-symbols",
            "--fail-no-debug-info",
            "--drop-private-types",
            "--suppr",
            rules,
        )
        run("abidiff", *options, *headers, self.old_library, self.c_abi_with_types(ROOT))

        broken = self.folder / "broken"
        shutil.copytree(self.old, broken)
        header = broken / C_HEADERS / "escpipe/escpipe.h"
        header.write_text(header.read_text().replace("ESCPIPE_DONE = 2", "ESCPIPE_DONE = 9"))
        with self.assertRaisesRegex(AssertionError, "ESCPIPE_DONE"):
            headers = "--hd1", self.old / C_HEADERS, "--hd2", broken / C_HEADERS
            run("abidiff", *options, *headers, self.old_library, self.c_abi_with_types(broken))

    def test_the_built_library_has_each_c_function_in_its_old_version(self):
        old, new = (
            set(re.findall(r"(?m)^escpipe_.*", run("nm", "-Dj", "--defined-only", library)))
            for library in (self.old_library, BUILD / "lib/libescpipe.so")
        )
        self.assertIn("escpipe_new@@ESCPIPE_0.1", old)
        self.assertEqual(old - new, set())

    def test_a_c_program_needs_no_rebuild(self):
        program = self.folder / "stream"
        flags = *public_includes(self.old), self.old_library, "-Wl,--allow-shlib-undefined"
        run("cc", self.old / "examples/stream.c", "-o", program, *flags)
        self.assertIn(str(BUILD / "lib"), run("ldd", program, LD_LIBRARY_PATH=BUILD / "lib"))
        self.assert_decodes_the_sample(program, LD_LIBRARY_PATH=BUILD / "lib")

    def test_a_stale_cpp_program_finds_none_of_its_symbols(self):
        source, program = self.old / "examples/custom_filter.cpp", self.folder / "custom_filter"
        flags = *public_includes(self.old), BUILD / "lib/libescpipe.so"
        with self.assertRaisesRegex(AssertionError, "undefined reference to .escpipe::v2::"):
            run("c++", "-std=c++20", source, "-o", program, *flags)

    def test_its_examples(self):
        self.assert_decodes_the_sample(self.old_programs / "bin/example_stream")
        self.assertEqual(run(self.old_programs / "bin/example_custom_filter"), "FISH &amp; CHIPS\n")

    def test_its_end_to_end_and_python_tests(self):
        tests = self.old / "tests"
        paths = [*tests.glob("e2e/*/*_test.py"), *tests.glob("tools/python/python_*test.py")]
        self.assertGreater(len(paths), 10)
        left_out = [name for names in CORRECTED.values() for name in names]
        defined = re.findall(r"def test_(\w+)", "".join(path.read_text() for path in paths))
        self.assertEqual(set(left_out) - set(defined), set())
        for path in paths:
            search = f"{path.parent}:{tests}:{BUILD / 'python'}"
            with self.subTest(path.name):
                command = sys.executable, "-Bc", RUN_ALL_BUT, path.stem, *left_out
                run(*command, ESCPIPE_BUILD=self.old_programs, PYTHONPATH=search)


if __name__ == "__main__":
    unittest.main()
