"""Plug-in packages, really installed, but in a folder of their own."""

import shutil
import subprocess
import sys
import tempfile

from .tables import ROOT

EXAMPLE = ROOT / "examples/plugin"


def install(package, folder):
    """Builds from a copy, since pip leaves files in a package's source."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(package, copy, dirs_exist_ok=True)
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--no-deps", "--target", folder, copy], check=True)
    return folder
