"""Objects as plain text or LaTeX that reads back as what it was."""
