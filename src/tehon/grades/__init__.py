"""Levels, score and verdict, computed from findings and a judge's answers."""
