"""Theorems about every graph that meets some conditions."""
