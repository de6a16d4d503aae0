"""pip's two ways in, each to a fresh environment outside the checkout. Run them with `-m install`.

Each builds in a folder just below its sources, as `./run` does, so that a compiler cache serves all three.
"""

import os
import re
import shutil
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

# What every Linux has, and a wheel need not carry.
SYSTEM_LIBRARY = re.compile(r"(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-linux).*")


def new_environment(folder, python=sys.executable):
    """Returns a function that runs a program of a new virtual environment."""
    subprocess.run([python, "-m", "venv", folder / "venv"], check=True)
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def run_program(name, *arguments, status=0, text_in=None, **variables):
        done = subprocess.run(
            [folder / "venv" / "bin" / name, *arguments],
            cwd=folder,
            env=clean | variables,
            input=text_in,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run_program


@pytest.fixture
def run(tmp_path):
    return new_environment(tmp_path)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as build:
        new_environment(folder)("pip", "wheel", "--no-deps", ROOT, SKBUILD_BUILD_DIR=build)
    (only,) = folder.glob("*.whl")
    return only


def assert_works(run):
    assert run("python", "-c", USE) == "[True, False]\n"
    assert softlock.__version__ in run("softlock", "--version")
    assert "1 passed, 1 failed" in run("softlock", "check", "-", text_in=f"{GOOD}\n\n{BAD}\n", status=1)
    assert "softlock[ray]" in run("python", "-c", "import softlock.ray", status=1)


def test_a_wheel(run, wheel):
    assert "-cp310-abi3-" in wheel.name
    names = zipfile.ZipFile(wheel).namelist()
    assert {"softlock/py.typed", "softlock/_core.pyi"} <= set(names)
    assert [name for name in names if not name.startswith(("softlock/", "softlock-"))] == []
    run("pip", "install", wheel)
    assert_works(run)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads ELF files")
def test_a_wheel_carries_its_libraries(wheel, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    (command,) = tmp_path.glob("*.data/scripts/softlock")
    for binary in (tmp_path / "softlock/_core.abi3.so", command):
        table = subprocess.check_output(["objdump", "-p", binary], text=True)
        needed = re.findall(r"NEEDED +(\S+)", table)
        assert needed
        assert [name for name in needed if not SYSTEM_LIBRARY.fullmatch(name)] == []


@pytest.mark.skipif(
    not shutil.which("micromamba"), reason="other Pythons come from micromamba, which is absent"
)
@pytest.mark.parametrize("version", ["3.10", "3.14"])
def test_the_same_wheel_serves_another_python(wheel, tmp_path, version):
    prefix = tmp_path / "python"
    subprocess.run(
        ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", f"python={version}"], check=True
    )
    run = new_environment(tmp_path, prefix / "bin/python")
    run("pip", "install", wheel)
    assert_works(run)


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_from_git_without_cuda(run, tmp_path):
    options = os.environ.get("CMAKE_ARGS", "") + " -DSOFTLOCK_CUDA=OFF"
    folders = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path), "SKBUILD_BUILD_DIR": "build"}
    run("pip", "install", f"git+{ROOT.as_uri()}", CMAKE_ARGS=options, **folders)
    assert_works(run)
