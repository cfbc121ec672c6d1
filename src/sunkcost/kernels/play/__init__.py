"""Whole games, for the agents that need nothing from Python between their moves."""
