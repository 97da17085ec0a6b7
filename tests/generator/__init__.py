"""Random programs that aim at the optimising passes. tests/random_programs.py runs them."""
