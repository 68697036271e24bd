"""Reading a judge's reply, and checking what it says against the target."""
