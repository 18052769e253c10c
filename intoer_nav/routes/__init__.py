"""The route file: what it holds, how it is recorded and how it is searched."""
