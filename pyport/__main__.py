import sys

from pyport.cli import main

# The workers of --jobs import this module too.
if __name__ == "__main__":
    sys.exit(main())
