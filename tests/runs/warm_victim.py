"""What the fork server imports."""

from tests.runs.victim import warm_up

warm_up()
