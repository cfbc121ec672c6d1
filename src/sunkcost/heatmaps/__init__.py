"""Heatmap sources and their blend: a batch of positions in, a batch of grids out."""
