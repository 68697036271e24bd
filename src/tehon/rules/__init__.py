"""Checks made in code. Each rule is one file, and one line in the table in check.py."""
