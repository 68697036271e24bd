"""Choosing the good document that a target is compared with."""
