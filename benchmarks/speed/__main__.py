"""Runs the `run()` of each module here, which yields rows. Exits 1 if a target is missed."""

import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

NEED_A_CHECKOUT = ("peer", "release")

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Baselines get one core too.
modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
missed = 0
for part in sys.argv[1:] or [name for name in modules if name[0] != "_" and name not in NEED_A_CHECKOUT]:
    name, *checkout = part.split("=", 1)
    if name in NEED_A_CHECKOUT and not checkout:
        sys.exit(f"give the path of the checkout to compare with: {name}=PATH")
    print(f"\n{name}")
    for row in import_module(f"benchmarks.speed.{name}").run(*checkout):
        verdict = f"{'ok' if row.met else 'MISSED'}: {row.target}" if row.target else ""
        print(f"  {row.what:<52} {row.measured:<30} {verdict}", flush=True)
        missed += not row.met
sys.exit(bool(missed))
