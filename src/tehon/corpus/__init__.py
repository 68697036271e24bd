"""A repository's documents together: their kinds, statuses, templates, links and norms."""
