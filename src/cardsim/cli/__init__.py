"""The `cardsim` command. Each subcommand has a file of its name, and they share `arguments` and `console`.

A subcommand imports what it needs only when it runs, so that `--help` and completion start quickly.
"""

import atexit
import errno
import gc
import logging
import os
import signal
import sys
from typing import NoReturn

import click

from cardsim.cli import (
    check,
    completion,
    dealer,
    equity,
    export,
    init,
    merge,
    play,
    poker,
    report,
    run,
    schema,
    solve,
    status,
)
from cardsim.cli.console import NoteHandler, note
from cardsim.cli.range import show_range
from cardsim.engine.signals import STOP_SIGNALS
from cardsim.errors import InputError, RunError, reporting_out_of_memory
from cardsim.model.version import VERSION
from cardsim.runs.garbage import rare_garbage_collection

_BROKEN_PIPE = 128 + 13


class _Commands(click.Group):
    """The group of subcommands. It lists them in the order given, and exits quietly when stdout's pipe is closed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # in the order in which a user meets them

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except OSError as error:
            on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
            if not (isinstance(error, BrokenPipeError) or on_windows):
                raise
            # The reader has gone. Exit as SIGPIPE would, and redirect stdout so that the last flush cannot fail.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(_BROKEN_PIPE)


@click.group(
    cls=_Commands,
    commands=[
        init.init,
        run.run,
        check.check,
        status.status,
        merge.merge,
        report.report,
        export.export,
        poker.poker,
        completion.complete_from_study_keys(equity.equity, "poker"),
        completion.complete_from_study_keys(show_range, "poker"),
        dealer.dealer,
        completion.complete_from_study_keys(solve.solve, "arithmetic", allow="operations", barred="operations"),
        play.play,
        schema.schema,
        completion.completion,
    ],
)
@click.version_option(VERSION, prog_name="cardsim")
def cardsim() -> None:
    """Deal many times, keep the deals that meet a condition, and measure them.

    \b
    Example:
      cardsim init poker
      cardsim run poker.yaml
      cardsim equity AsAh 'QQ+,AKs'

    Each command has its own --help, with an example.
    """


# Click caches a command's help option at its first use, which may be outside the group. So each is given the names.
for _command in (cardsim, *cardsim.commands.values()):
    _command.context_settings["help_option_names"] = ["-h", "--help"]


def main() -> NoReturn:
    """Run the command. It exits 2 on bad input, 1 on another failure, and 128 + the signal when stopped."""
    log = logging.getLogger("cardsim")
    log.setLevel(logging.INFO)
    log.addHandler(NoteHandler())
    log.propagate = False
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread for each core, for nothing
    atexit.register(gc.freeze)  # or Python would spend a tenth of a second on collecting what the system frees anyway
    try:
        with reporting_out_of_memory(), rare_garbage_collection():
            cardsim(prog_name="cardsim")
    except (InputError, RunError, OSError) as error:
        note(f"cardsim: {error}" if isinstance(error, OSError) else str(error))
        sys.exit(2 if isinstance(error, InputError) else 1)
    sys.exit(0)
