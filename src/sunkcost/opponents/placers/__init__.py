"""Who hides: each placer turns seeds into fleets."""
