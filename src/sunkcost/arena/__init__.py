"""Playing many games, and measuring the result."""
