"""What a document is asked: weighted categories of viewpoints."""
