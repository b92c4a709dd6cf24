"""Uses escpipe from outside the checkout, in the ways that its users do."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("ESCPIPE_BUILD", ROOT / "build")).resolve()

PIPELINE, ENCODED, DECODED = (
    "html-decode | url-decode",
    "caf%C3%A9 &amp; th&eacute;",
    "café & thé\n",
)


def run(*command, cwd="/", **variables):
    """The output of a command that must succeed, with no search path but those given."""
    inherited = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "LD_LIBRARY_PATH")}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


class Consumer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp()).resolve()
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.fixtures = shutil.copytree(Path(__file__).with_name("fixtures"), cls.folder / "source")

    def assert_decodes(self, *command, **variables):
        self.assertEqual(run(*command, PIPELINE, ENCODED, **variables), DECODED)

    def assert_python_decodes(self, prefix, python=sys.executable, **variables):
        script = "import escpipe, sys; print(escpipe.apply(*sys.argv[1:]))"
        self.assert_decodes(python, "-Bc", script, **variables)
        maps = run(
            python, "-Bc", "import escpipe; print(open('/proc/self/maps').read())", **variables
        )
        self.assertRegex(maps, rf" {prefix}/.*escpipe/_native\.abi3\.so")

    def build_with_pkg_config(self, *options, **variables):
        program = self.folder / "decode"
        flags = shlex.split(
            run("pkg-config", "--cflags", "--libs", *options, "escpipe", **variables)
        )
        if "--static" in options:
            flags[flags.index("-lescpipe")] = "-l:libescpipe.a"
        run("cc", "-std=c99", "-Wall", "-Werror", self.fixtures / "decode.c", "-o", program, *flags)
        return program

    def build_with_cmake(self, project, *options):
        build = tempfile.mkdtemp(dir=self.folder)
        run("cmake", "-GNinja", "-S", self.fixtures / project, "-B", build, *options)
        run("cmake", "--build", build)
        return Path(build)
