"""Builds the page that needs no server: `python site/build.py [FOLDER]`. See docs/explanation/static-page.md.

Each slow step keeps its result in the user's cache, under a hash of what it was made from.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from llvmlite import binding

import wasm
from sunkcost.kernels.core.cache import cache_folder, fingerprint
from sunkcost.support.folders import PACKAGE

PYODIDE = "314.0.8"
WHEELS = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32", "--ignore-requires-python"]
HERE, CACHE = Path(__file__).parent, cache_folder() / "site"
_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
_UNUSED = ("__pycache__", "cli", "lab", "envs", "bots", "pages", "static", "*.onnx", "*.html")
_UNUSED_BY_LIBRARIES = ("tests", "testing", "f2py", "include", "_examples", "bin", "*.pyi", "*.a", "v1")


def build(out):
    if missing := [tool for tool in ("node", "npm", "wasm-ld") if not shutil.which(tool)]:
        sys.exit(f"the build needs {' and '.join(missing)} on PATH: install Node.js with npm, and LLVM's lld")
    if out.exists() and any(out.iterdir()) and not (out / "service-worker.js").exists():
        sys.exit(f"{out} holds something other than the page, and is left as it is")
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        pyodide = kept(fetch_pyodide, PYODIDE)
        libraries = kept(fetch_libraries, HERE / "requirements.txt", *WHEELS)
        engine = [*sources(PACKAGE), *sources(HERE / "browser")]
        signatures = kept(find_signatures, *sources(PACKAGE), HERE / "tour.py", HERE / "browser/kinds.py")
        kernels = compile_kernels(json.loads((signatures / "signatures.json").read_text()))
        ours = *engine, *sources(HERE / "stand_ins"), HERE / "pack.mjs", HERE / "pack.py", Path(__file__)
        made_from = pyodide.name, libraries.name, *ours, HERE / "runtime.ll", *kernels.values()
        packed = kept(pack, *made_from, given=(pyodide, libraries, kernels))
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out.parent) as scratch:
            assemble(Path(scratch, "page"), pyodide, packed)
            shutil.rmtree(out, ignore_errors=True)
            Path(scratch, "page").rename(out)


def sources(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(path for path in files if not {"__pycache__", "static"} & {*path.relative_to(folder).parts})


def digest(*parts):
    contents = (part.read_bytes() if isinstance(part, Path) else str(part).encode() for part in parts)
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:12]


def kept(step, *made_from, given=()):
    """The folder that a step fills. Its results for other sources are dropped."""
    folder = CACHE / f"{step.__name__}-{digest(*made_from)}"
    if not folder.exists():
        print(step.__doc__.partition("\n")[0], flush=True)
        with TemporaryDirectory(dir=CACHE) as scratch:
            (filled := Path(scratch, "result")).mkdir()
            step(filled, *given)
            for old in CACHE.glob(f"{step.__name__}-*"):
                shutil.rmtree(old)
            filled.rename(folder)
    return folder


def run(*command, **settings):
    done = subprocess.run(list(map(str, command)), text=True, stdout=subprocess.PIPE, **settings)
    if done.returncode:
        sys.exit(f"{done.stdout}the build failed at: {' '.join(map(str, command[:3]))}")
    return done.stdout


def fetch_pyodide(folder):
    """Fetching Pyodide."""
    archive = folder / run("npm", "pack", "--loglevel=error", f"pyodide@{PYODIDE}", cwd=folder).strip()
    run("tar", "-xzf", archive, "-C", folder, "--strip-components=1")
    archive.unlink()


def fetch_libraries(folder):
    """Fetching NumPy and Pydantic for it."""
    flags = "--quiet", "--no-deps", "--no-compile", "--only-binary", ":all:", "--target", folder, *WHEELS
    run(sys.executable, "-m", "pip", "install", *flags, "--requirement", HERE / "requirements.txt")


def find_signatures(folder):
    """Running the routes, to see how they call the kernels."""
    (folder / "signatures.json").write_text(run(sys.executable, HERE / "tour.py"))


def compile_kernels(signatures):
    """For each kernel's name and signature's number, the JSON file that lies beside its object."""
    files, jobs, tool = {}, [], digest(HERE / "wasm.py", HERE / "browser/kinds.py", version("numba"))
    (CACHE / "objects").mkdir(exist_ok=True)
    for name, kinds in signatures.items():
        module, function = name.removeprefix("sunkcost.kernels.").split(":")
        for number, takes in enumerate(kinds):
            path = CACHE / "objects" / f"{function}_{digest(tool, fingerprint(module), takes)}.json"
            files[name, number] = path
            if not path.exists():
                jobs.append((name, takes, str(path)))

    def compile_share(share):
        run(sys.executable, HERE / "wasm.py", input=json.dumps(share), env=os.environ | wasm.SETTINGS)

    if jobs:
        print(f"Compiling {len(jobs)} of {len(files)} kernels to WebAssembly.", flush=True)
        # Neighbours share code, which one process types only once.
        size = -(-len(jobs) // min(os.cpu_count(), 4))
        with ThreadPoolExecutor() as pool:
            list(pool.map(compile_share, [jobs[start : start + size] for start in range(0, len(jobs), size)]))
    return files


def pack(folder, pyodide, libraries, kernels):
    """Starting the engine in Pyodide, and packing it."""
    with TemporaryDirectory() as scratch:
        stage, engine = Path(scratch), Path(scratch, "engine")
        shutil.copytree(libraries, stage / "libraries", ignore=shutil.ignore_patterns(*_UNUSED_BY_LIBRARIES))
        for source in (PACKAGE, HERE / "browser"):
            shutil.copytree(source, engine / source.name, ignore=shutil.ignore_patterns(*_UNUSED))
        for path in (engine / "sunkcost/kernels").rglob("*.py"):
            if re.search(r"^(from|import) (numba|llvmlite)", path.read_text("utf-8"), re.MULTILINE):
                path.write_text(only_numbers(".".join(path.relative_to(engine).with_suffix("").parts)))
        shutil.copytree(HERE / "stand_ins", engine, dirs_exist_ok=True)
        link(kernels, engine / "browser", stage / "runtime.o")
        run("node", HERE / "pack.mjs", pyodide, stage, folder)


def only_numbers(module):
    """The source that stands for a module that extends Numba. Only the code inside kernels needs the rest."""
    numbers = {name: each for name, each in vars(import_module(module)).items() if type(each) in (int, float)}
    return f"__getattr__ = {numbers}.get\n"


def link(kernels, folder, runtime):
    wasm.emit(binding.parse_assembly((HERE / "runtime.ll").read_text()), runtime)
    objects = runtime, *(path.with_suffix(".o") for path in kernels.values())
    flags = "--experimental-pic", "-shared", "--export-dynamic", "--strip-all"
    run("wasm-ld", *flags, *objects, "-o", folder / "compiled.so")
    entries = {}
    for (name, _), path in kernels.items():
        entries.setdefault(name, []).append(json.loads(path.read_text()))
    (folder / "compiled.json").write_text(json.dumps(entries))


def assemble(out, pyodide, packed):
    """Every file but the two at the top has a name that changes with its content, so no cache goes stale."""
    (out / f"pyodide-{PYODIDE}").mkdir(parents=True)
    for name in _PYODIDE_FILES:
        shutil.copyfile(pyodide / name, out / f"pyodide-{PYODIDE}" / name)
    archives = {path.stem: f"{path.stem}-{digest(path)}.zip" for path in sorted(packed.glob("*.zip"))}
    for stem, name in archives.items():
        shutil.copyfile(packed / f"{stem}.zip", out / name)
    large = (out / f"pyodide-{PYODIDE}/pyodide.asm.wasm", *map(out.joinpath, archives.values()))
    built = {
        "pyodide": f"pyodide-{PYODIDE}",
        "lock": {"info": json.loads((pyodide / "pyodide-lock.json").read_text())["info"], "packages": {}},
        "archives": archives,
        "bytes": sum(path.stat().st_size for path in large),
        **json.loads((packed / "answers.json").read_text()),
    }
    static = shutil.copytree(PACKAGE / "web/static", out / "static")
    shutil.copytree(HERE / "page", static / "site")
    (static / "site/built.js").write_text(f"export default {json.dumps(built)};\n")
    name = f"static-{digest(*sorted(path for path in static.rglob('*') if path.is_file()))}"
    page, additions, service = (
        static / "index.html",
        static / "site/head.html",
        static / "site/service-worker.js",
    )
    html = page.read_text("utf-8").replace("    <script", f"{additions.read_text()}    <script", 1)
    (out / "index.html").write_text(html.replace('"static/', f'"{name}/'), "utf-8")
    script = service.read_text()
    for path in (page, additions, service):
        path.unlink()
    static.rename(out / name)
    files = sorted(path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file())
    (out / "service-worker.js").write_text(f"const VERSION = {name!r};\nconst FILES = {files};\n\n{script}")


if __name__ == "__main__":
    build(folder := Path(sys.argv[1] if sys.argv[1:] else "build/site"))
    print(f"The page is in {folder}. To try it: {sys.executable} -m http.server --directory {folder}")
