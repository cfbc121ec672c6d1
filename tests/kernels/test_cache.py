"""The cache of compiled kernels, tried on a package of two tiny ones."""

import os
import shutil
import subprocess
import sys

import pytest

MODULE = "from sunkcost.kernels.core.jit import inner, kernel\n{}\n@{}\ndef {}:\n    return {}\n"
CALL = "from sunkcost.kernels.caller import top; print(top(0), len(top.stats.cache_hits))"


@pytest.fixture
def run(root, tmp_path):
    """Run a script beside a kernel `top(x)`, which adds what a kernel in another file returns."""
    kernels = tmp_path / "sunkcost" / "kernels"
    shutil.copytree(root / "src" / "sunkcost" / "kernels" / "core", kernels / "core")
    (kernels.parent / "__init__.py").touch()
    imports = "import numpy as np\nfrom sunkcost.kernels.callee import low"
    caller = imports, "kernel", "top(x)", "x + low() + len(np.zeros(0))"
    (kernels / "caller.py").write_text(MODULE.format(*caller))

    def run(value, script=CALL, **more):
        (kernels / "callee.py").write_text(MODULE.format("", "inner", "low()", value))
        env = {**os.environ, "SUNKCOST_CACHE": str(tmp_path / "cache"), "PYTHONPATH": str(tmp_path), **more}
        done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), done.stderr

    return run


def test_a_changed_kernel_invalidates_its_callers_cache(run):
    assert [run(value)[0] for value in (1, 1, 22)] == ["1 0", "1 1", "22 0"]


def test_a_damaged_cache_heals(run, tmp_path):
    damages = [
        ("*.nbi", lambda data: data[: len(data) // 2]),
        ("*.nbc", lambda data: b""),
        ("*.nbc", lambda data: data[:1000] + bytes(500) + data[1500:]),
    ]
    run(1)
    for pattern, damage in damages:
        for path in tmp_path.rglob(pattern):
            path.write_bytes(damage(path.read_bytes()))
        assert run(1)[0] == "1 0"
    assert run(1) == ("1 1", "")


def test_an_unwritable_cache_is_explained_and_no_other_takes_its_place(run, tmp_path):
    (tmp_path / "cache").touch()
    out, err = run(1, NUMBA_CACHE_DIR=str(tmp_path / "numba"), XDG_CACHE_HOME=str(tmp_path / "home"))
    assert out == "1 0" and err.count("\n") == 1 and "set SUNKCOST_CACHE" in err
    assert not list(tmp_path.rglob("*.nb?"))


def test_the_command_refuses_an_unwritable_cache(cli, monkeypatch, tmp_path):
    (tmp_path / "cache").touch()
    monkeypatch.setenv("SUNKCOST_CACHE", str(tmp_path / "cache"))
    assert cli("compile").refuses("cannot be written", "SUNKCOST_CACHE")


def test_disabling_numba_leaves_the_kernels_compiled_and_a_users_code_plain(run):
    script = f"{CALL}; import numba; print(type(numba.njit(lambda: 0)).__name__)"
    assert run(1, script, NUMBA_DISABLE_JIT="1")[0] == "1 0\nfunction"


def test_a_users_own_numba_code_gets_neither_our_notice_nor_our_cache(run, tmp_path):
    (tmp_path / "mine.py").write_text("import numba\n@numba.njit(cache=True)\ndef one():\n    return 1\n")
    assert run(1, "import sunkcost.kernels.caller, mine; print(mine.one())") == ("1", "")
    assert not (tmp_path / "cache").exists()
