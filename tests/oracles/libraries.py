"""A plain writer of solved deals. A deal is the seat of each card from the ace of spades down, with North as 0."""

import random

RANKS = "AKQJT98765432"
NOTRUMP_FIRST = (4, 0, 1, 2, 3)


def random_deals(count, seed=1):
    """Deals, each with a table of 20 tricks that is made up."""
    chance = random.Random(seed)
    return [(chance.sample([0, 1, 2, 3] * 13, 52), chance.choices(range(14), k=20)) for _ in range(count)]


def holdings(seats):
    return [
        sum(1 << 12 - rank for rank in range(13) if seats[13 * suit + rank] == seat)
        for seat in range(4)
        for suit in range(4)
    ]


def hand(seats, seat):
    return ".".join("".join(RANKS[rank] for rank in range(13) if seats[13 * suit + rank] == seat) for suit in range(4))


def record(seats, tricks):
    cards = sum((seat + 1) % 4 << 2 * card for card, seat in enumerate(seats))
    results = [tricks[4 * strain + seat] for strain in NOTRUMP_FIRST for seat in (3, 0, 1, 2)]
    return (cards + sum(taken << 104 + 4 * place for place, taken in enumerate(results))).to_bytes(23, "little")


def zrd(deals):
    return b"".join(record(*deal) for deal in deals)


def gib(deals):
    def digit(taken, seat):
        return "-" if taken == 15 else f"{13 - taken if seat % 2 else taken:X}"

    return "".join(
        " ".join(hand(seats, seat) for seat in (3, 0, 1, 2))
        + ":"
        + "".join(digit(tricks[4 * strain + seat], seat) for strain in NOTRUMP_FIRST for seat in (1, 0, 3, 2))
        + "\n"
        for seats, tricks in deals
    )


def listed(deals):
    return "".join(
        " ".join(f"{'nesw'[seat]} {hand(seats, seat)}" for seat in range(4))
        + ";"
        + ",".join(f"{tricks[4 * strain + seat]:02}" for seat in range(4) for strain in (3, 2, 1, 0, 4))
        + "\n"
        for seats, tricks in deals
    )
