"""The oracle for other languages: a protocol of JSON lines, and test vectors.

Spec: protocol.md
"""
