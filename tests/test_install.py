import pkgutil
import shlex
import subprocess
import sys
import tomllib
import zipfile

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import sunkcost


def test_the_wheel_holds_every_file_of_the_package(root, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=root, check=True
    )
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    files = (path for path in (root / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    assert {path.relative_to(root / "src").as_posix() for path in files} <= packed


@pytest.mark.parametrize("python", ["3.11", "3.13", "3.14"])
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_each_system_has_one_pin_within_each_bound(root, system, python):
    machine = {"sys_platform": system, "platform_machine": "arm64", "python_version": python}
    lines = map(Requirement, (root / "constraints.txt").read_text().splitlines())
    pins = [each for each in lines if not each.marker or each.marker.evaluate(machine)]
    versions = {each.name: next(iter(each.specifier)).version for each in pins}
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    bounds = [Requirement(line) for group in groups for line in group]
    assert len(versions) == len(pins)
    assert [
        each for each in bounds if each.name in versions and versions[each.name] not in each.specifier
    ] == []
    # Later releases have no wheel for macOS 13 or Intel Macs, and this one has none for Python 3.14.
    assert versions["onnxruntime"].startswith("1.23.") == (system == "darwin" and python != "3.14")
    assert python in SpecifierSet(project["requires-python"])
    assert "3.15" not in SpecifierSet(project["requires-python"])


def test_make_sends_an_intel_mac_to_the_docs(root, tmp_path):
    pretend = "import platform, sys; sys.platform, platform.machine = 'darwin', lambda: 'x86_64'"
    (tmp_path / "sitecustomize.py").write_text(pretend)
    python = f"PYTHON=PYTHONPATH=. {shlex.quote(sys.executable)}"
    command = ["make", "--file", root / "Makefile", ".venv/bin/python", python]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode and '"Intel Macs" in docs/reference/python.md' in done.stderr
    assert "\n## Intel Macs\n" in (root / "docs/reference/python.md").read_text()
    assert not (tmp_path / ".venv").exists()


def test_help_loads_nothing_heavy():
    script = "import sys, sunkcost.cli.main as m; m.build(m.COMMANDS); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "sunkcost.cli.player" in loaded
    assert {"numba", "numpy", "scipy", "matplotlib", "fastapi", "pydantic", "torch"}.isdisjoint(loaded)


def test_no_public_name_is_also_a_submodule():
    # Importing such a submodule would replace the name.
    assert {module.name for module in pkgutil.iter_modules(sunkcost.__path__)}.isdisjoint(sunkcost.__all__)
