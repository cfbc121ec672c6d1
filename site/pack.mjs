// `node pack.mjs PYODIDE STAGE OUT` runs pack.py in Pyodide, the only Python that can write the page's bytecode.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, stage, out] = process.argv.slice(2);
const compiled = (path) => new WebAssembly.Module(readFileSync(path));

// The loader would notice a missing function only when a kernel came to call it.
const offered = WebAssembly.Module.exports(compiled(`${runtime}/pyodide.asm.wasm`)).map(({ name }) => name);
const wanted = WebAssembly.Module.imports(compiled(`${stage}/engine/browser/compiled.so`));
const missing = wanted.filter(({ name, kind, module }) => (kind === "function" || module !== "env") && !offered.includes(name));

try {
  if (missing.length) throw new Error(`runtime.ll must supply ${missing.map(({ name }) => name).join(", ")}`);
  const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
  const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  pyodide.mountNodeFS("/stage", stage);
  pyodide.mountNodeFS("/out", out);
  pyodide.runPython(readFileSync(new URL("pack.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
