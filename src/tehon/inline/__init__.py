"""A grade kept in the document itself: a front matter key, and a comment for each finding."""
