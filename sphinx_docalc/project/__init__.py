"""Declarations in, verdicts out."""
