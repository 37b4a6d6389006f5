"""Claims, and the conditions of a family."""
