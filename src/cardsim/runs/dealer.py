"""Run a dealer script as the `dealer` program does. It uses the same engine as a study, but prints as it goes."""

import contextlib
import logging
import math
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, BinaryIO

from cardsim.engine.chunk import Workers
from cardsim.engine.signals import deferred_interrupt
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, RunError, plural, printable, quote
from cardsim.games.bridge.dealing.script_deals import input_deals, script_dealing
from cardsim.games.bridge.dealing.sources import BridgeSource, classic_deals, random_deals
from cardsim.games.bridge.script.hand_types import read_hand_types
from cardsim.games.bridge.script.statements import Script
from cardsim.model.digest import digest
from cardsim.model.scenario import Limits, Scenario, draw_seed
from cardsim.model.tally import Tally
from cardsim.query.compiling.explaining import explain
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions
from cardsim.query.game import NotEnumerableError
from cardsim.query.parsing.scanner import without_comments
from cardsim.query.parsing.syntax import Name
from cardsim.runs.single import run_scenario, with_program
from cardsim.runs.solving_time import SolvingTime
from cardsim.study.planning import check_questions, plan_scenario
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings, warn

if TYPE_CHECKING:
    from cardsim.games.bridge.script.output import ScriptOutput

_log = logging.getLogger(__name__)
_MAX_EXPLAINED_DEALS = 10_000_000


@dataclass(frozen=True)
class Flags:
    """What the command line adds to a script."""

    file: str = "(null)"
    """The script's name, as PBN records give it."""
    swapping: int = 0
    """2 or 3 to follow each deal with the other orders of so many hands."""
    input_deals: Text | None = None
    distinct: bool = False
    workers: int | None = None
    trailer: bool = True
    """Whether to print the closing statistics."""
    explain: bool = False
    direct: bool = True
    exact: bool = False
    timeout: float = math.inf
    """Give up if nothing has matched after this many seconds."""
    on_progress: Callable[[float], None] | None = None
    """Called now and then with the fraction of `produce` that has been found."""
    on_long_solving: Callable[[float], None] | None = None
    """Called once, with the seconds left, if double-dummy solving makes the run take over a minute."""
    errors: bool = False
    """Whether to print each average's standard error."""
    level: bool = False
    """Whether to deal the script's hand types in the proportions of their shares."""


class NoMatchInTimeError(RunError):
    """Nothing matched within `Flags.timeout`, or nothing ever could."""


def script_key(seed: int) -> str:
    """The key of a script's deals. As in dealer it depends only on the seed, so editing the script keeps the deals."""
    return digest("dealer", seed)


class ScriptRun:
    """One run of a script. Making it checks and plans the script, and `run` deals and prints."""

    def __init__(self, script: Script, flags: Flags) -> None:
        self._script, self._flags, self._graph = script, flags, Graph()
        self._seed = draw_seed() % 2**32 if script.seed is None else script.seed
        source = self._source()
        self._generate, self._produce = script.limits()
        if flags.input_deals:
            self._generate = script.generate or source.size or 0
            self._produce = self._produce if flags.level else script.produce or source.size or 0
        self._dealing = script_dealing(self._graph, script, source, direct=flags.direct)
        bound = self._bound = check_questions(self._graph, self._dealing, script.questions())
        self._scenario = self._plan_exact(bound) if flags.exact else self._plan_sample(bound)
        if (caveat := self._scenario.plan.caveat) and script.condition:
            warn(script.condition.text, "impossible condition", caveat, unless_explained=True)

    def run(self, files: Mapping[str, BinaryIO]) -> None:
        """Deal, and print to the streams that `Output` describes."""
        from cardsim.games.bridge.script.output import ScriptOutput

        event = f"Hand simulated by dealer with file {self._flags.file}, seed {self._seed}"
        output = ScriptOutput(self._script, self._scenario.plan, files, event)
        with contextlib.closing(Threads(self._flags.workers)) as workers:
            run = self._run_exact if self._flags.exact else self._run_level if self._flags.level else self._run_sample
            run(output, workers)

    def levelled_text(self) -> str:
        """Measure how often each hand type occurs, and return a script that deals them in their proportions."""
        from cardsim.games.bridge.script.levelled_copy import LevelledCopy
        from cardsim.runs.levelling import Levelling

        types = read_hand_types(self._script)
        copy, levelling = LevelledCopy(self._script, types), Levelling(self._bound, types, script_key(self._seed))
        with contextlib.closing(Threads(self._flags.workers)) as workers:
            return copy.text(levelling.frequencies(workers), self._seed)

    def _source(self) -> BridgeSource:
        """Add the deals to the graph: those of a file, those of Debian's dealer, or our own."""
        script, flags = self._script, self._flags
        if flags.input_deals:
            if flags.swapping:
                raise InputError(f"-{flags.swapping} cannot be used with --input-deals")
            return input_deals(self._graph, script, flags.input_deals, distinct=flags.distinct)[0]
        if flags.distinct:
            raise InputError("--distinct needs --input-deals")
        if script.classic and not script.predeal.counted_holdings:
            return classic_deals(self._graph, script.predeal, flags.swapping, self._seed)
        if script.classic:
            lacks = "ignores a predealt suit length" if script.predeal.lengths else "cannot predeal an x"
            _log.warning(f"note: Debian's dealer {lacks}, so these are not its deals")
        return random_deals(self._graph, script.predeal, flags.swapping)

    def _plan_sample(self, bound: BoundQuestions) -> Scenario:
        limits, keep = Limits(self._generate, self._produce), self._produce if self._script.actions.prints_deals else 0
        return plan_scenario(bound, limits, "sample", game="bridge", keep=keep, kept_measures=["value"])

    def _plan_exact(self, bound: BoundQuestions) -> Scenario:
        refusal = "--exact: there is no exact answer here"
        # A script with no action prints deals only by default. Its exact answer is the probability of its condition.
        if self._script.actions.prints_deals and self._script.printing is not None:
            raise InputError(f"{refusal}: an action that prints deals needs sampled deals")
        try:
            return plan_scenario(bound, Limits(), "exact", game="bridge")
        except NotEnumerableError as reason:
            raise InputError(f"{refusal}: {reason}") from None

    def _run_exact(self, output: "ScriptOutput", workers: Workers) -> None:
        """Enumerate the deals, and print the summaries and the probability as fractions."""
        tally = run_scenario(self._scenario, script_key(self._seed), workers=workers).total.tally
        output.finish(tally)
        if self._flags.trailer:
            output.say(_counts(tally))
        share = Fraction(tally.matches, tally.deals)
        output.say(f"Probability {float(share):g} = {share}\n")

    def _run_level(self, output: "ScriptOutput", workers: Workers) -> None:
        """Find the deals of every hand type, and only then print them, mixed."""
        from cardsim.runs.levelling import Levelling

        began, script, tally = time.monotonic(), self._script, Tally()
        levelling = Levelling(self._bound, read_hand_types(script), script_key(self._seed))
        keeps, solving = script.actions.prints_deals, self._solving_time()

        def watch(fraction: float) -> None:
            solving.watch(fraction)
            if self._flags.on_progress:
                self._flags.on_progress(fraction)

        if min(self._generate, self._produce) > 0:
            tally, rows = levelling.deal(self._produce, script.generate or None, workers, watch, keeps=keeps)
            if keeps:
                output.add(rows)
        self._finish(output, tally, began)

    def _finish(self, output: "ScriptOutput", tally: Tally, began: float) -> None:
        """Print the summaries and the closing lines."""
        output.finish(tally, errors=self._flags.errors)
        if self._flags.trailer:
            output.say(
                (f"\n{self._script.title}\n" if self._script.title else "")
                + _counts(tally)
                + f"Initial random seed {self._seed}\nTime needed {time.monotonic() - began:8.3f} sec\n"
            )

    def _solving_time(self) -> SolvingTime:
        report = self._flags.on_long_solving
        return SolvingTime(report if report and self._solves else lambda _: None)

    @property
    def _solves(self) -> bool:
        types = [one.variable for one in read_hand_types(self._script)] if self._flags.level else []
        return self._scenario.plan.program.slow or any(self._bound.binder.bind(Name(one)).slow for one in types)

    def _run_sample(self, output: "ScriptOutput", workers: Workers) -> None:
        """Print the matching deals as they come, then the summaries, then any notes."""
        began, flags, script = time.monotonic(), self._flags, self._script
        with contextlib.ExitStack() as stack:
            # Ctrl-C waits for the deals being printed only if there are summaries to print after them.
            interrupts = stack.enter_context(deferred_interrupt()) if script.actions.at_end else []
            tally, stopped_by = self._deal(output, workers, interrupts)
        if interrupts and stopped_by == "interrupted":
            so_far = f"{plural(tally.deals, 'deal')}, of which {tally.matches:,} matched"
            _log.warning(f"interrupted: the figures are partial, from the first {so_far}")
        self._finish(output, tally, began)
        if interrupts:
            signal.raise_signal(signal.SIGINT)
        if stopped_by == "trials" and not script.generate and self._produce != self._generate:
            found = f"{plural(tally.deals, 'deal')} gave only {tally.matches:,} of the {self._produce:,} wanted"
            _log.warning(f"note: the default of {found}; to deal more, use -g, as in -g 1e9")
        if script.condition and tally.deals and (flags.explain or not tally.matches):
            _log.warning("\n".join(self._explanation(tally, workers)))
        if stopped_by == "interrupted" or (self._scenario.plan.always is False and flags.timeout < math.inf):
            raise NoMatchInTimeError(f"nothing matched within {flags.timeout} s")

    def _deal(self, output: "ScriptOutput", workers: Workers, interrupts: Sequence[int]) -> tuple[Tally, str | None]:
        """Return the tally, and why the dealing stopped. As in dealer, a negative limit deals nothing."""
        if min(self._generate, self._produce) <= 0:
            return Tally(), None
        flags, dealing_since, solving = self._flags, time.monotonic(), self._solving_time()

        def show_progress(tally: Tally) -> None:
            solving.watch(max(tally.matches / self._produce, tally.deals / self._scenario.most_deals))
            if flags.on_progress:
                flags.on_progress(tally.matches / self._produce)

        def has_timed_out(tally: Tally) -> bool:
            nonlocal dealing_since
            if not tally.deals:  # the time for compiling kernels does not count
                dealing_since = time.monotonic()
            return not tally.matches and time.monotonic() - dealing_since >= flags.timeout

        result = run_scenario(
            self._scenario,
            script_key(self._seed),
            workers=workers,
            on_kept=output.add,
            on_progress=show_progress,
            stop_when=lambda tally: bool(interrupts) or has_timed_out(tally),
        )
        return result.total.tally, result.stopped_by

    def _explanation(self, tally: Tally, workers: Workers) -> Iterator[str]:
        """Deal the same deals again, and yield the lines of a table of how many each part of the condition keeps."""
        with collect_warnings(logged=False):  # they were given when the script was planned
            program, parts = explain(self._graph, self._dealing, self._script.questions())
        scenario = with_program(self._scenario, program, min(tally.deals, _MAX_EXPLAINED_DEALS))
        counted = run_scenario(scenario, script_key(self._seed), workers=workers).total.tally
        which = f"the {'first ' * (counted.deals < tally.deals)}{plural(counted.deals, 'deal')}"
        yield f"{'' if tally.matches else 'No deal matched. '}Of {which}, each part of the condition keeps:"
        places = [self._place(part.text) for part in parts]
        width = max(map(len, ["line", *places]))
        yield f"{'alone':>12}  {'with those above':>16}  {'line':>{width}}  part"
        for part, place in zip(parts, places, strict=True):
            alone = f"{counted.counts[part.alone].get((1,), 0):,}" if part.alone else "-"
            text = quote(without_comments(part.text))[1:-1]
            yield f"{alone:>12}  {counted.counts[part.so_far].get((), 0):>16,}  {place:>{width}}  {text}"

    def _place(self, text: Text) -> str:
        """The number of a text's line, after its file's name if that is an included file."""
        file = text.source.file
        return str(text.line) if file == self._script.file else f"{printable(file)}:{text.line}"


def _counts(tally: Tally) -> str:
    return f"Generated {tally.deals} hands\nProduced {tally.matches} hands\n"
