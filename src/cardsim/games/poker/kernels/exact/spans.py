"""Find where a block stands among the blocks that share one span of boards. See `ListBoards`."""

from cardsim.jit.kernel import Block, inline
from cardsim.model.program import BLOCK_DEALS


@inline
def place_in_span(block: Block, blocks_per_span: int) -> int:
    """How many of its span's blocks come before this one."""
    return int(block.first // BLOCK_DEALS % blocks_per_span)


@inline
def starts_span(block: Block, blocks_per_span: int) -> bool:
    """Whether this is the first block of its span that the run goes through."""
    return bool(block.first <= block.start or place_in_span(block, blocks_per_span) == 0)


@inline
def skip_rest_of_span(block: Block, blocks_per_span: int) -> None:
    """Make the next block the first of the next span."""
    block.first += (blocks_per_span - 1 - place_in_span(block, blocks_per_span)) * BLOCK_DEALS
