"""Structural equations."""
