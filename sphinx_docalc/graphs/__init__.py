"""Mixed graphs, their cuts, separations and paths."""
