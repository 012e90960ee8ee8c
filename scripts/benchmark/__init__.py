"""The benchmark behind scripts/bench. To add to it, start from cases.py."""
