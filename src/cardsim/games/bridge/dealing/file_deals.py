"""Add the deals of a file to a graph, with the tricks that come with them."""

import hashlib
from collections.abc import Container

from cardsim.games.bridge.deal_files import DealFile, read_deals
from cardsim.games.bridge.deal_files.hands import UNKNOWN_TRICKS
from cardsim.games.bridge.deal_files.library import Library, described_library
from cardsim.games.bridge.dealing.sources import HOLDINGS, BridgeSource
from cardsim.games.bridge.kernels.declarations import WINDOW_COLUMNS, WINDOW_DEALS, LoadDeals, LoadLibrary
from cardsim.model.digest import digest
from cardsim.model.program import LazyTable
from cardsim.query.compiling.graph import Graph
from cardsim.text.located import Text
from cardsim.text.sharing import shared


def file_deals(graph: Graph, text: Text, *, distinct: bool) -> tuple[BridgeSource, str]:
    """The deals that `open_deals` gave a text for, in their order, and a digest of them and their tricks."""
    if library := described_library(text):
        return _library_source(graph, library), digest(library.size, library.checksums)
    deals, deals_digest = shared(
        (read_deals, text, distinct),
        lambda: _deals_and_digest(text, distinct),
        lambda read: len(read[0].holdings) + len(read[0].tricks),
    )
    size = len(deals.holdings) // 32
    loaded = graph.call(
        LoadDeals,
        deal_count=size,
        deals=deals.holdings,
        tables=deals.tricks,
        holdings=HOLDINGS,
        tricks=_trick_ranges(deals.incomplete) if deals.tricks else [],
    )
    source = BridgeSource(
        loaded.holdings, size=size, vulnerable_boards=deals.vulnerable_boards, known_tricks=loaded.tricks or None
    )
    return source, deals_digest


def _deals_and_digest(text: Text, distinct: bool) -> tuple[DealFile, str]:
    deals = read_deals(text, distinct=distinct)
    return deals, hashlib.sha256(deals.holdings + deals.tricks).hexdigest()


def _library_source(graph: Graph, library: Library) -> BridgeSource:
    loaded = graph.call(
        LoadLibrary,
        reader=LazyTable("cardsim.games.bridge.dealing.library_windows:window_reader", (library,)),
        window=len(WINDOW_COLUMNS) * WINDOW_DEALS,
        window_end=1,
        holdings=HOLDINGS,
        tricks=_trick_ranges(library.incomplete) if library.has_tricks else [],
    )
    return BridgeSource(loaded.holdings, size=library.size, known_tricks=loaded.tricks or None)


def _trick_ranges(incomplete: Container[int]) -> list[tuple[int, int]]:
    return [(0, UNKNOWN_TRICKS if entry in incomplete else 13) for entry in range(20)]
