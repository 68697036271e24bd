"""Putting a plan to a judge until every viewpoint has an answer that holds."""
