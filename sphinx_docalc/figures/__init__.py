"""One geometry for a graph, written as SVG or TikZ."""
