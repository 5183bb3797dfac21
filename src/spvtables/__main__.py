"""`python -m spvtables`."""

import sys

from spvtables._cli.main import main

if __name__ == "__main__":
    sys.exit(main())
