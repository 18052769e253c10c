"""`python -m intoer_nav` is the `intoer-nav` command."""

from intoer_nav.cli import main

if __name__ == "__main__":
    main()
