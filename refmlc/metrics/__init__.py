"""Metrics: how well predictions, scores and probabilities match the truth."""
