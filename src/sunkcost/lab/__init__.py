"""Experiments: training, tuning, holdouts and gates, and the published studies."""
