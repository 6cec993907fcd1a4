"""Formulas on scores and probabilities: activations, losses, decisions, distributions."""
