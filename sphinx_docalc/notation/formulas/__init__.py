"""One formula, from its tokens. `grammar` parses it, and `scopes` gives each symbol to its variable."""
