"""What the fork server imports."""

from tests.api.victim import warm_up

warm_up()
