#!/usr/bin/env python
from medu.cli import main

if __name__ == "__main__":
    main()
