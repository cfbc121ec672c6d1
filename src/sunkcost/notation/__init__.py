"""Reading and writing the game as text: shots, grids, fleets and rule files."""
