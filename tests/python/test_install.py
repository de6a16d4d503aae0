"""pip's two ways in, each to a fresh environment outside the checkout. Run them with `-m install`.

Each builds in a folder just below its sources, as `./run` does, so that a compiler cache serves all three.
"""

import os
import subprocess
import sys
import tempfile
import zipfile

import pytest

import softlock
from support import BAD, GOOD, ROOT

pytestmark = pytest.mark.install

USE = f"""
import importlib.metadata, sys, softlock
assert softlock.__file__.startswith(sys.prefix)
assert importlib.metadata.version("softlock") == softlock.__version__
print(softlock.Validator().check({GOOD + "%s" + BAD!r} % "\\n\\n").passed.tolist())
"""


@pytest.fixture
def run(tmp_path):
    """Runs a program of a new virtual environment."""
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run_program(name, *arguments, status=0, text_in=None, **variables):
        done = subprocess.run(
            [tmp_path / "venv" / "bin" / name, *arguments],
            cwd=tmp_path,
            env=clean | variables,
            input=text_in,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run_program


def assert_works(run):
    assert run("python", "-c", USE) == "[True, False]\n"
    assert softlock.__version__ in run("softlock", "--version")
    assert "1 passed, 1 failed" in run("softlock", "check", "-", text_in=f"{GOOD}\n\n{BAD}\n", status=1)
    assert "softlock[ray]" in run("python", "-c", "import softlock.ray", status=1)


def test_a_wheel(run, tmp_path):
    with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as build:
        run("pip", "wheel", "--no-deps", ROOT, SKBUILD_BUILD_DIR=build)
    (wheel,) = tmp_path.glob("softlock-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"softlock/py.typed", "softlock/_core.pyi"} <= set(names)
    assert [name for name in names if not name.startswith(("softlock/", "softlock-"))] == []
    run("pip", "install", wheel)
    assert_works(run)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_git_without_cuda(run, tmp_path):
    options = os.environ.get("CMAKE_ARGS", "") + " -DSOFTLOCK_CUDA=OFF"
    folders = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path), "SKBUILD_BUILD_DIR": "build"}
    run("pip", "install", f"git+{ROOT.as_uri()}", CMAKE_ARGS=options, **folders)
    assert_works(run)
