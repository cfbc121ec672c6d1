"""Runs in Pyodide. It starts the engine as the page will, and then writes the page's archives to /out.

The modules that were imported by then are stored as bytecode, since compiling them is most of a start.
"""

import json
import marshal
import shutil  # noqa: F401  The page unpacks the archives with it.
import sys
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

sys.path[:0] = "/stage/engine", "/stage/libraries"
sys.dont_write_bytecode = True


def ask(route, **body):
    from browser.requests import answer

    status, found = json.loads(answer(route, json.dumps(body)))
    assert status < 400, found
    return found


def write(name, root, files):
    imported = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    with zipfile.ZipFile(f"/out/{name}.zip", "w") as archive:
        for path, content in sorted(files):
            if path.endswith(".py") and f"{root}/{path}" in imported:
                code = compile(content, path, "exec", dont_inherit=True)
                path, content = f"{path}c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)


options = ask("options")
ask("advise", position="E5 hit")
boards = {preset: ask("position", rules=preset) for preset in options["presets"]}
Path("/out/answers.json").write_text(json.dumps({"options": options, "boards": boards}))

for name in ("engine", "libraries"):
    root = Path("/stage", name)
    paths = (path for path in root.rglob("*") if path.is_file())
    write(name, root, [(str(path.relative_to(root)), path.read_bytes()) for path in paths])
with zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as standard:
    write("python", standard.filename, [(path, standard.read(path)) for path in standard.namelist()])
