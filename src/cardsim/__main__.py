"""`python -m cardsim`."""

from cardsim.cli import main

if __name__ == "__main__":
    main()
