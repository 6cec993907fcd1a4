"""Logistic and softmax regression."""

__all__: list[str] = []
