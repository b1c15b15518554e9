#!/usr/bin/env python3
"""The `recex` command, run from a checkout."""

from recex.cli import main

if __name__ == "__main__":
    main()
