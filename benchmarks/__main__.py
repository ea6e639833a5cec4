"""`python -m benchmarks [ROW...]`: run all the rows, or those named. It exits 1 if a target is not met."""

import sys

from benchmarks import (
    analysis,
    arithmetic,
    dealing,
    double_dummy,
    exact_poker,
    large,
    libraries,
    long_scripts,
    measures,
    output,
    overnight,
    poker,
    rare,
    reading,
    scripts,
    spots,
    starting,
    tallies,
    workers,
)
from benchmarks.measuring import Figure, MissingPeerError, processor

_ROWS = [dealing.poker, dealing.bridge, dealing.workers, dealing.memory, starting.start, starting.first_runs]
_ROWS += [starting.first_demo, arithmetic.arithmetic, arithmetic.countdown]
_ROWS += [rare.direct, rare.classes, rare.partnership, long_scripts.long_scripts, rare.worst]
_ROWS += [overnight.overheads, overnight.endless, overnight.wide, overnight.shards, workers.dask]
_ROWS += [workers.slow_table, workers.small_chunks]
_ROWS += [scripts.samples, scripts.printing, poker.ranges, poker.variants, poker.overlapping]
_ROWS += [poker.large_ranges, exact_poker.exact, exact_poker.exact_questions, exact_poker.tables]
_ROWS += [poker.newer_variants, analysis.analysis, poker.arrays, measures.measures]
_ROWS += [spots.spots, large.long_sweep, large.produce_shards]
_ROWS += [output.empty_bins, output.reports]
_ROWS += [reading.reading, libraries.library]
_ROWS += [double_dummy.solver, double_dummy.strategies, double_dummy.new_measure]
_ROWS += [tallies.groups, tallies.small]


def main(names: list[str]) -> int:
    """Print each figure as it is taken."""
    rows = {row.__name__: row for row in _ROWS}
    if unknown := set(names) - set(rows):
        sys.exit(f"no row is called {', '.join(unknown)}: choose from {', '.join(rows)}")
    name, avx512 = processor()
    print(f"{name}, {'with AVX-512' if avx512 else 'no AVX-512, so the ratios to peers are halved'}\n")
    verdicts = []

    def show(figure: Figure) -> None:
        verdict = {True: "met", False: "NOT MET", None: ""}[figure.met]
        print(f"{figure.work:<45} {figure.measured:<47} {figure.target:<21} {verdict}".rstrip(), flush=True)
        verdicts.append(figure.met)

    show(Figure("work", "measured", "target"))
    for row in names or rows:
        try:
            for figure in rows[row]():
                show(figure)
        except MissingPeerError as missing:
            show(Figure(row, f"not measured: {missing}", met=False))
    return int(False in verdicts)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
