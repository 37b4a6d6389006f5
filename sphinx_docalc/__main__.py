"""`python -m sphinx_docalc` is `docalc`."""

import sys

from sphinx_docalc.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
