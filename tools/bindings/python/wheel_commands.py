"""What setuptools must do differently for a wheel with libescpipe in it."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools.command.build_py import build_py

try:
    from setuptools.command.bdist_wheel import bdist_wheel
except ImportError:  # setuptools before 70.1
    from wheel.bdist_wheel import bdist_wheel


class BuildWithLibrary(build_py):
    def run(self) -> None:
        super().run()
        options = [f"-DESCPIPE_{name}=OFF" for name in ("BUILD_TOOLS", "BUILD_TESTS", "INSTALL")]
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        with tempfile.TemporaryDirectory() as build:
            subprocess.check_call(["cmake", "-S", ".", "-B", build, *options])
            subprocess.check_call(["cmake", "--build", build, "-t", "escpipe_shared", "-j", jobs])
            shutil.copy(Path(build, "lib", "libescpipe.so.0"), Path(self.build_lib, "escpipe"))


class PlatformWheel(bdist_wheel):
    """For this platform and, since ctypes needs no Python ABI, for every Python 3."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]
