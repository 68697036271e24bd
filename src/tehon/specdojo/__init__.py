"""What is particular to SpecDojo: its projects, viewpoints and record formats."""
