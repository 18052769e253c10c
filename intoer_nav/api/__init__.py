"""What `import intoer_nav` offers, and what the commands are built on."""
