"""The readable definition of the game: rules, fleets, positions, their notation and the referee."""
