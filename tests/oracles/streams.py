"""The deals of one block, a number at a time."""

import hashlib
import itertools
import math
import struct

MASK = 2**64 - 1


def rotate(word, places):
    return (word << places | word >> (64 - places)) & MASK


def xoshiro256_plus_plus(state):
    s = list(state)
    while True:
        yield (rotate((s[0] + s[3]) & MASK, 23) + s[0]) & MASK
        shifted = s[1] << 17 & MASK
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = rotate(s[3], 45)


def split_mix(seed, place):
    word = (seed + place * 0x9E3779B97F4A7C15) & MASK
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 & MASK
    word = (word ^ word >> 27) * 0x94D049BB133111EB & MASK
    return word ^ word >> 31


class Lanes:
    def __init__(self, key, first_deal):
        seeds = struct.unpack("<4Q", hashlib.sha256(key.encode()).digest())
        states = [[split_mix(seed, first_deal + 4 * stream) for seed in seeds] for stream in range(8)]
        self.streams = [xoshiro256_plus_plus(state) for state in states]
        self.redraws = 0

    def bits(self):
        return struct.unpack("<32H", struct.pack("<8Q", *map(next, self.streams)))

    def draw_below(self, bound):
        bits = self.bits()
        while any(biased := [value * bound % 65536 < 65536 % bound for value in bits]):
            bits = [new if bad else old for old, new, bad in zip(bits, self.bits(), biased, strict=True)]
            self.redraws += 1
        return [value * bound // 65536 for value in bits]


def bridge_block(lanes, batches):
    """1024 deals, each as 16 holdings. The cards of a batch share one number, as its digits."""
    deals = []
    for _ in range(32):
        draws = {}
        for cards in batches:
            numbers = lanes.draw_below(math.prod(52 - card for card in cards))
            for card in reversed(cards):
                numbers, draws[card] = zip(*(divmod(number, 52 - card) for number in numbers), strict=True)
        for lane in range(32):
            places, holdings = [seat for seat in range(4) for _ in range(13)], [0] * 16
            for card in range(52):
                holdings[4 * places.pop(draws[card][lane]) + card // 13] |= 1 << card % 13
            deals.append(holdings)
    return deals


def poker_block(lanes, pack, count):
    """1024 deals of so many cards from a sorted pack."""
    packs, deals = [list(pack) for _ in range(1024)], [[] for _ in range(1024)]
    for dealt in range(count):
        draws = [draw for _ in range(32) for draw in lanes.draw_below(len(pack) - dealt)]
        for deal, left, draw in zip(deals, packs, draws, strict=True):
            deal.append(left.pop(draw))
    return deals


def draws_of_deal(key, deal):
    """A function that gives, one by one, the bounded draws of a kernel that makes any number of them for a deal."""
    seeds = struct.unpack("<4Q", hashlib.sha256(key.encode()).digest())
    places = itertools.count(split_mix(seeds[0] ^ seeds[1], deal) - 2**62)

    def below(bound):
        while True:
            draw, rest = divmod((split_mix(seeds[2], next(places)) >> 32) * bound, 2**32)
            if rest >= 2**32 % bound:
                return draw

    return below
