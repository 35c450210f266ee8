#!/usr/bin/env python
from medu.cli import main

main()
