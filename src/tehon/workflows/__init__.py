"""The public API: one function for each command, which reads, decides and stores."""
