"""Entry point of `python -m flyer_agents.cli`."""

from . import main

raise SystemExit(main())
