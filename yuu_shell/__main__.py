import sys

from yuu_shell.cli import main

sys.exit(main())
