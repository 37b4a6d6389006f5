"""Verified do-calculus notes for Sphinx."""
