"""Other people's programs, both ways: their bots as our agents, and our agents as bots."""
