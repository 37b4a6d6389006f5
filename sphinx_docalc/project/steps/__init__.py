"""Derivations, step by step. `judging` picks a step's judge, and `equalities` is that of a graph."""
