import sys

from lingoscope_app.cli.main import main

sys.exit(main())
