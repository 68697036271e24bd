"""Measuring rules and judges on known defects, seeded in copies of good documents."""
