"""How many four-card hands fit a pattern, as the tests of tredfern0/pptparser (bee48a3) count them."""

import pytest

from cardsim import InputError
from tests.games.poker.ranges.test_patterns import read

COUNTS = {
    "89T": 2848, "QRON": 56_320, "2d2zzz": 198, "sshh": 6084, "A-Q": 179_335, "NWOOPW": 20_592, "NWNXOYPX": 41_184,
    "WWNWOW": 2860, "WNXNYO": 66_612, "AwAxKw*x": 138, "AKw": 17_316, "AwA*w": 5256, "AwAKxQx": 24, "AxKwKxQx": 12,
    "AKcJwJ": 24, "AcAwKdJ": 8, "AcKwQw*w": 33, "AwKQJc": 48, "RcRdO*d": 6396, "ROcOPd": 18_018, "ROcNd*c": 33_748,
    "ROcNdP": 78_650, "RcOd*d*d": 3718, "ARd*c*d": 3822, "AcQRO": 3520, "AcKdQcOs": 10, "AcAdRsO": 462,
    "Rw*c*w*x": 79_092, "AcARd*w": 900, "AxKwKxRx": 132, "QwOwP*c": 15_642, "(444,cTc)": 11_876, "4h4c4s": 49,
    "(JcsTsTd![986-])": 12, "(Thh,s4s4h4)": 11_710, "(cTTsJ![Tx9x-4x3x]4y[5+])": 149, "(JT4:JhTcs)": 85,
    "([T9-43][5+]![T9-43]4[5+])": 85_316, "(TT,56h+):(TThcJd,[Kx-][Tx-]RxOx)": 431, "(T:[56+][8c-])": 11_296,
    "(cJsTs,ccTT)!([T-][Tc-],[Tx9x-4x3x]4y[5+])": 172, "(sTsTh!cTcTsJ),(56h+![Tx9x-4x3x]4y[5+])": 39_317,
    "(Thcd!cTcTs),(sTsTh!ThTcJs)": 6774, "(csT:csTsTd),(TThcJd:3x[JcQy+][3z+])": 156, "(Th:ThTcs:JsTdTh:c4c4s4)": 0,
    "(ssh!RR[AcJc-Ac4c])!(Tssh!JcsTsTd)": 30_316, "(JcsTsTd!RR[AcJc-Ac4c])": 12,
    "([56h+]!RR[AcJc-Ac4c],[T9-43]4[5+]![5x6+][8z-]3y)": 48_637, "(444!sTdTJ!sJdTh!RR[AcJc-Ac4c])": 190,
}  # fmt: skip


@pytest.mark.parametrize("pattern", COUNTS)
def test_a_pattern_has_the_published_number_of_hands(pattern):
    if COUNTS[pattern]:
        assert sum(read(pattern).sizes) == COUNTS[pattern]
    else:
        with pytest.raises(InputError, match="no hand fits"):
            read(pattern)


@pytest.mark.parametrize(("first", "count"), [("[Tx-][Tc-]7x", 8964), ("KxTy[AcJc-Ac4c]", 3 * 2 * 8)])
def test_a_union_of_parts_with_no_hand_in_common_has_the_sum_of_their_counts(first, count):
    """pptparser has 9,516 and 669 for these two unions, which disagrees with its other counts."""
    second = "RR[AcJc-Ac4c]"
    assert [sum(read(text).sizes) for text in (first, second, f"({first},{second})")] == [count, 576, count + 576]
