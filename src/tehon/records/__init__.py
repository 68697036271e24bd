"""What is kept under .tehon/: grades, which are committed, and the evidence of runs, which is not."""
