"""Builds the wheel in each way, and uses it from a new virtual environment.

Use a Python that has pip, build and scikit-build-core.
"""

import json
import shutil
import sys
import unittest

from consumer import ROOT, Consumer, run

RUNTIMES = ("linux-vdso", "/lib", "libc.", "libm.", "libgcc_s.", "libstdc++.")


class Wheel(Consumer):
    def setUp(self):
        self.work = self.folder / "work"
        self.work.mkdir()
        self.addCleanup(shutil.rmtree, self.work)

    def assert_gives_the_whole_product(self, source):
        pip = sys.executable, "-m", "pip"
        options = "--no-build-isolation", "--no-index", "-Cbuild-dir=build"
        # Laid out as the checkout's own build, so that ccache, if it is in use, has the objects.
        places = {"TMPDIR": self.work, "CCACHE_BASEDIR": self.work, "CXX": "c++"}
        run(*pip, "wheel", *options, "--wheel-dir", self.work, source, **places)
        (wheel,) = self.work.glob("escpipe-*-cp310-abi3-linux_*.whl")

        home = self.work / "venv"
        python = home / "bin/python"
        run("/usr/bin/python3", "-m", "venv", "--without-pip", home)
        run(*pip, "--python", python, "install", "--no-index", wheel)
        self.assert_python_decodes(home, python)
        archive = shutil.copy(ROOT / "examples/sample.warc", self.work)
        pages = run(home / "bin/escpipe", "extract", archive).splitlines()
        self.assertEqual([json.loads(page)["title"] for page in pages], ["Café menu", "お品書き"])
        script = "import escpipe, sys; print(len(list(escpipe.extract(sys.argv[1]))))"
        self.assertEqual(run(python, "-c", script, archive), "2\n")
        script = "import escpipe; print(*escpipe.page(b'<a href=//b>', ['links'], url='http://a')['links'])"
        self.assertEqual(run(python, "-c", script), "http://b/\n")

        (package,) = home.glob("lib/*/site-packages/escpipe")
        for name in "py.typed", "spark/__main__.py", "lib/libisal.so.2.copyright":
            self.assertTrue((package / name).is_file(), name)
        for program in "bin/escpipe", "_native.abi3.so", "_pages.abi3.so":
            for line in run("ldd", package / program).splitlines():
                self.assertTrue(line.strip().startswith(RUNTIMES) or str(package) in line, line)

    def test_from_the_sdist(self):
        run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "-o", self.work, ROOT)
        self.assert_gives_the_whole_product(*self.work.glob("escpipe-*.tar.gz"))

    def test_from_a_git_url(self):
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        self.assert_gives_the_whole_product(f"git+{ROOT.as_uri()}@{commit}")


if __name__ == "__main__":
    unittest.main()
