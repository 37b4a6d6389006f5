"""Graphs as arrows, dagitty text and DOT."""
