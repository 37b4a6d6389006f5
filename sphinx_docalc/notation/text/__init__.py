"""The text of a block as tokens: macros expanded, typesetting taken out, and split into rows."""
