"""The parts of tests/run.py: finding tests, running them in a sandbox, and judging results."""
