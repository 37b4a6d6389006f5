"""Exact structural models: evaluation, counterexamples and witnesses."""
