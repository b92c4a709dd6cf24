"""Builds a project that fetches this checkout's last commit by its git URL."""

import unittest

from consumer import ROOT, Consumer, run


class Subproject(Consumer):
    def test_builds_the_codecs_with_highway_alone(self):
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        build = self.build_with_cmake("fetch_content", f"-DURL={ROOT.as_uri()}", f"-DTAG={commit}")
        self.assert_decodes(build / "decode")
        self.assertEqual(set((build / "packages").read_text().split(";")) - {"Git"}, {"hwy"})
        self.assertEqual(list(build.glob("_deps/escpipe-build/bin/*")), [])


if __name__ == "__main__":
    unittest.main()
