"""The localiser's process, which guides or records, and the camera's process under it."""
