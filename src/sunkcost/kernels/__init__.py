"""Everything compiled, and the only importer of Numba. Arrays in, arrays out."""
