"""Strategies that reduce K classes to binary problems."""

__all__: list[str] = []
