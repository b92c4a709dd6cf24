"""What was written against the last release still works. Needs git's history and abidiff."""

import os
import shutil
import sys
import unittest

from consumer import BUILD, ROOT, Consumer, run

RELEASE = "6d8c00e"

# Tests of the release that expect a result which has since been corrected, by what holds today.
CORRECTED = {
    "nginx inflates gzip": ["compressed_body_passes_with_a_warning", "gunzip_comes_too_late"],
    "a log's fields may have names": ["a_bad_field_is_wrong_usage_before_any_file_is_opened"],
    "markup leaves text/plain alone": [
        "no_declaration_gains_one",
        "plain_text_has_no_meta_elements",
        "text_in_responses_resources_and_conversions_is_filtered",
    ],
    "a false label or a few bad bytes leave a page readable": [
        "unknown_charsets_and_invalid_text",
        "an_unreadable_body_is_copied_and_counted",
        "counts",
    ],
    "the last Content-Type counts": [
        "the_first_of_repeated_headers_counts_and_all_are_made_true",
        "other_records_are_copied",
    ],
    "skip goes on after broken framing": ["broken_framing_fails_after_the_good_records"],
    "json is a format, so js no longer completes to jsonl": ["bash", "fish", "zsh"],
    "there are options that the release's docs lack": ["so_have_the_docs"],
    "xz and bzip2 are read": ["other_formats_get_advice_or_are_taken_raw"],
    "a directory stands for its files": ["bad_files_are_reported_and_the_others_finish"],
    "batch passes None through": ["names_the_value_at_fault"],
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


class Release(Consumer):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.old = cls.folder / "release"
        cls.prefix = cls.folder / "installed"
        run("git", "archive", "--prefix=release/", "-o", cls.folder / "tar", RELEASE, cwd=ROOT)
        run("tar", "-xf", "tar", cwd=cls.folder)
        run("cmake", "--install", BUILD, "--prefix", cls.prefix)
        cls.old_library = cls.library_with_types(cls.old)
        cls.old_header = cls.old / "tools/c-api/include"
        cls.old_programs = cls.build_old_programs()

    @classmethod
    def library_with_types(cls, source):
        build = cls.folder / f"debug-{source.name}"
        options = "-DCMAKE_BUILD_TYPE=Debug", "-DESCPIPE_BUILD_TESTS=0", "-DESCPIPE_BUILD_TOOLS=0"
        run("cmake", "-GNinja", "-S", source, "-B", build, "-DESCPIPE_PRECOMPILE=1", *options)
        run("cmake", "--build", build, "--target", "escpipe_shared", "-j", str(os.cpu_count()))
        return build / "lib/libescpipe.so"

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
        headers = "--hd1", self.old_header, "--hd2", ROOT / "tools/bindings/c/include"
        options = (
            "--no-added-syms",
            "--no-unreferenced-symbols",
            "--fail-no-debug-info",
            "--drop-private-types",
            "--suppr",
            rules,
        )
        library = self.library_with_types(ROOT)
        run("abidiff", *options, *headers, self.old_library, library)
        with self.assertRaisesRegex(AssertionError, "escpipe_new_with"):
            run("abidiff", *options, library, self.old_library)

    def test_a_c_program_needs_no_rebuild(self):
        program = self.folder / "stream"
        flags = f"-I{self.old_header}", f"-L{self.old_library.parent}", "-lescpipe"
        run("cc", self.old / "examples/stream.c", "-o", program, *flags)
        self.assertIn(str(BUILD / "lib"), run("ldd", program, LD_LIBRARY_PATH=BUILD / "lib"))
        self.assert_decodes_the_sample(program, LD_LIBRARY_PATH=BUILD / "lib")

    def test_a_stale_cpp_program_fails_to_load(self):
        program = self.folder / "custom_filter"
        flags = [f"-I{path}" for path in self.old.glob("*/*/include")]
        flags += [f"-L{self.old_library.parent}", "-lescpipe"]
        run("c++", "-std=c++20", self.old / "examples/custom_filter.cpp", "-o", program, *flags)
        with self.assertRaisesRegex(AssertionError, "undefined symbol"):
            run(program, LD_LIBRARY_PATH=BUILD / "lib")

    def test_its_examples(self):
        self.assert_decodes_the_sample(self.old_programs / "bin/example_stream")
        self.assertEqual(run(self.old_programs / "bin/example_custom_filter"), "FISH &amp; CHIPS\n")

    def test_its_end_to_end_and_python_tests(self):
        tests = self.old / "tests"
        paths = [*tests.glob("e2e/*/*_test.py"), tests / "tools/python/python_test.py"]
        self.assertGreater(len(paths), 10)
        left_out = [name for names in CORRECTED.values() for name in names]
        for path in paths:
            search = f"{path.parent}:{tests}:{BUILD / 'python'}"
            with self.subTest(path.name):
                command = sys.executable, "-Bc", RUN_ALL_BUT, path.stem, *left_out
                run(*command, ESCPIPE_BUILD=self.old_programs, PYTHONPATH=search)


if __name__ == "__main__":
    unittest.main()
