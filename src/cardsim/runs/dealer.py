"""Run a dealer script as `dealer` does: on the same engine as a study, but straight to its output."""

import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import BinaryIO

from cardsim.engine.chunk import Workers
from cardsim.engine.scenario_run import ScenarioRun
from cardsim.engine.scheduler import advance
from cardsim.engine.threads import Threads
from cardsim.errors import InputError, plural, quote
from cardsim.games.bridge.dealing.script_deals import input_deals, script_dealing
from cardsim.games.bridge.dealing.sources import classic_deals, random_deals
from cardsim.games.bridge.script.statements import Script
from cardsim.model.digest import digest
from cardsim.model.partial_result import PartialResult
from cardsim.model.plan import Plan
from cardsim.model.scenario import Limits, Scenario, draw_seed
from cardsim.model.tally import Tally
from cardsim.query.compiling.direct_sampling import plan_sampling
from cardsim.query.compiling.explaining import explain
from cardsim.query.compiling.graph import Graph
from cardsim.query.compiling.planning import BoundQuestions, plan
from cardsim.query.game import NotEnumerableError
from cardsim.query.linting import lint
from cardsim.query.parsing.scanner import without_comments
from cardsim.study.methods import find_enumeration
from cardsim.text.located import Text
from cardsim.text.warnings import collect_warnings, warn

_log = logging.getLogger(__name__)
_MOST_EXPLAINED_DEALS = 10_000_000


@dataclass(frozen=True)
class Flags:
    """What the command line adds to a script."""

    file: str = "(null)"
    """The script's name, as PBN records give it."""
    swapping: int = 0
    input_deals: Text | None = None
    workers: int | None = None
    trailer: bool = True
    explain: bool = False
    direct: bool = True
    exact: bool = False
    patience: float = math.inf
    """Give up if nothing has matched after so many seconds."""
    watch: Callable[[float], None] | None = None


def script_track(compiled: Plan, limits: Limits, keep: int, seed: int) -> ScenarioRun:
    """As in dealer, the deals follow from the seed alone, and stay the same when the script is edited."""
    return ScenarioRun(Scenario("", "bridge", compiled, limits, keep=keep), PartialResult(digest("dealer", seed)))


class ScriptRun:
    """A script, checked and planned."""

    def __init__(self, script: Script, flags: Flags) -> None:
        self._script, self._flags, self._graph = script, flags, Graph()
        self._seed = draw_seed() % 2**32 if script.seed is None else script.seed
        self._generate, self._produce = script.limits()
        if flags.input_deals:
            if flags.swapping:
                raise InputError(f"-{flags.swapping} cannot be used with --input-deals")
            source, _ = input_deals(self._graph, script, flags.input_deals)
            self._generate, self._produce = script.generate or source.size or 0, script.produce or source.size or 0
        elif script.classic and not script.predeal.counted_holdings:
            source = classic_deals(self._graph, script.predeal, flags.swapping, self._seed)
        else:
            if script.classic:
                lacks = "ignores a predealt suit length" if script.predeal.lengths else "cannot predeal an x"
                _log.warning(f"note: Debian's dealer {lacks}, so these are not its deals")
            source = random_deals(self._graph, script.predeal, flags.swapping)
        self._dealing = script_dealing(self._graph, script, source, direct=flags.direct)
        self._keeps = script.actions.prints_deals
        bound = BoundQuestions(self._graph, self._dealing, script.questions())
        lint(bound)
        if flags.exact:
            self._plan = self._enumerated(bound)
        else:
            self._plan = plan_sampling(bound, self._generate, ["value"] if self._keeps else [])
        if self._plan.caveat and script.condition:
            warn(script.condition.text, "impossible condition", self._plan.caveat, unless_explained=True)

    def _enumerated(self, bound: BoundQuestions) -> Plan:
        printing = self._keeps and self._script.printing is not None  # with no action at all, the share is the answer
        try:
            enumeration = find_enumeration(bound, {"an action that prints deals": printing}, math.inf)
        except NotEnumerableError as reason:
            raise InputError(f"--exact: there is no exact answer here: {reason}") from None
        graph = Graph()
        return plan(BoundQuestions(graph, enumeration.deal(graph), self._script.questions()))

    def run_exactly(self, files: Mapping[str, BinaryIO]) -> None:
        """Go through every deal, and print the summaries with their fractions."""
        from cardsim.games.bridge.script.output import Output

        track = ScenarioRun(Scenario("", "bridge", self._plan, Limits(), "exact"), PartialResult(""))
        with contextlib.closing(Threads(self._flags.workers)) as workers:
            for _ in advance([track], workers):
                pass
        if track.stopped_by == "error":
            raise self._failure(track)
        tally, output = track.result().total.tally, Output(self._script, self._plan, files, "")
        output.finish(tally)
        share = Fraction(tally.matches, tally.deals)
        output.say(f"Generated {tally.deals} hands\nProduced {tally.matches} hands\n" * self._flags.trailer)
        output.say(f"Probability {float(share):g} = {share}\n")

    def run(self, files: Mapping[str, BinaryIO]) -> bool:
        """Deal and print. The result is False if patience ran out, or would have."""
        from cardsim.games.bridge.script.output import Output

        began, flags, script = time.monotonic(), self._flags, self._script
        output = Output(
            script, self._plan, files, f"Hand simulated by dealer with file {flags.file}, seed {self._seed}"
        )
        track = script_track(self._plan, Limits(self._generate, self._produce), self._produce * self._keeps, self._seed)
        with contextlib.closing(Threads(flags.workers)) as workers:
            in_time, dealing_since = True, began
            for arrival in advance([track], workers) if min(self._generate, self._produce) > 0 else ():
                for kept in arrival.kept if arrival else ():
                    output.add(kept.rows)
                if not track.done.tally.deals:  # compiling tries nobody's patience
                    dealing_since = time.monotonic()
                if flags.watch:
                    flags.watch(track.done.tally.matches / self._produce)
                if not (in_time := bool(track.done.tally.matches) or time.monotonic() - dealing_since < flags.patience):
                    break
            tally = track.done.tally
            if track.stopped_by == "error":
                raise self._failure(track)
            output.finish(tally)
            if flags.trailer:
                output.say(
                    (f"\n{script.title}\n" if script.title else "")
                    + f"Generated {tally.deals} hands\nProduced {tally.matches} hands\n"
                    + f"Initial random seed {self._seed}\nTime needed {time.monotonic() - began:8.3f} sec\n"
                )
            if track.stopped_by == "trials" and not script.generate and self._produce != self._generate:
                found = f"{plural(tally.deals, 'deal')} gave only {tally.matches:,} of the {self._produce:,} wanted"
                _log.warning(f"note: the default of {found}; to deal more, use -g, as in -g 1e9")
            if script.condition and tally.deals and (flags.explain or not tally.matches):
                _log.warning("\n".join(self._explanation(tally, workers)))
        return in_time and (self._plan.always is not False or flags.patience == math.inf)

    def _failure(self, track: ScenarioRun) -> InputError:
        message = track.result().message or ""
        culprit = next((text for text in self._plan.divisions if text.quoted in message), None)
        return culprit.error(message) if culprit else InputError(message)

    def _explanation(self, tally: Tally, workers: Workers) -> Iterator[str]:
        """Deal the same deals again, counting what each part of the condition keeps."""
        with collect_warnings(logged=False):  # they were given when the script was planned
            program, parts = explain(self._graph, self._dealing, self._script.questions())
        limits = Limits(min(tally.deals, _MOST_EXPLAINED_DEALS))
        track = script_track(replace(self._plan, program=program, direct_program=None), limits, 0, self._seed)
        for _ in advance([track], workers):
            pass
        counts, deals = track.done.tally.counts, track.done.tally.deals
        which = f"the {'first ' * (deals < tally.deals)}{plural(deals, 'deal')}"
        yield f"{'' if tally.matches else 'No deal matched. '}Of {which}, each part of the condition keeps:"
        yield f"{'alone':>12}  {'with those above':>16}  line  part"
        for part in parts:
            alone = f"{counts[part.alone].get((1,), 0):,}" if part.alone else "-"
            text = quote(without_comments(part.text))[1:-1]
            yield f"{alone:>12}  {counts[part.so_far].get((), 0):>16,}  {part.text.line:>4}  {text}"
