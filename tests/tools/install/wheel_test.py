"""Builds the wheel with this Python's pip, setuptools and wheel, and imports it from elsewhere."""

import sys
import unittest

from consumer import ROOT, Consumer, run


class Wheel(Consumer):
    def test_builds_installs_and_decodes(self):
        pip = sys.executable, "-m", "pip"
        options = "--no-build-isolation", "--no-index", "--wheel-dir", self.folder
        run(*pip, "wheel", *options, ROOT)
        (wheel,) = self.folder.glob("escpipe-*-py3-none-linux_*.whl")
        site = self.folder / "site"
        run(*pip, "install", "--no-index", "--target", site, wheel)
        self.assert_python_decodes(site, PYTHONPATH=site)
        self.assertEqual([path.name for path in site.iterdir() if not path.suffix], ["escpipe"])
        for name in "py.typed", "spark/__main__.py":
            self.assertTrue((site / "escpipe" / name).is_file(), name)


if __name__ == "__main__":
    unittest.main()
