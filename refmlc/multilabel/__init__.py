"""Strategies that predict a set of labels."""

__all__: list[str] = []
