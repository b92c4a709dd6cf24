"""Makes the .deb, installs it on this system, uses it and removes it. Needs root."""

import unittest

from consumer import BUILD, DECODED, ENCODED, PIPELINE, Consumer, run


class Deb(Consumer):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        if "escpipe" in run("dpkg-query", "-Wf", "${Package} ").split():
            raise AssertionError("escpipe is installed already, and this test would remove it")
        run("cpack", "-B", cls.folder, cwd=BUILD)
        (cls.deb,) = cls.folder.glob("escpipe_*.deb")
        cls.addClassCleanup(run, "dpkg", "--purge", "escpipe")
        run("dpkg", "--install", cls.deb)

    def test_depends_on_what_it_loads(self):
        depends = run("dpkg-deb", "--field", self.deb, "Depends")
        for name in "libisal2", "libzstd1", "libbrotli1", "libssl3", "libstdc++6", "libzip4":
            self.assertIn(name, depends)

    def test_command(self):
        self.assertEqual(run("/usr/bin/escpipe", PIPELINE, "--text", ENCODED), DECODED)

    def test_pkg_config(self):
        self.assert_decodes(self.build_with_pkg_config())

    def test_find_package(self):
        self.assert_decodes(self.build_with_cmake("find_package") / "cpp_static")

    def test_python(self):
        self.assert_python_decodes("/usr", "/usr/bin/python3")


if __name__ == "__main__":
    unittest.main()
