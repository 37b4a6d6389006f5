"""The docalc command."""
