"""Claims about one graph, and blocks of claims."""
