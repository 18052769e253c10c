"""Trains the bundled models from a folder of photos. The only code that needs PyTorch."""
