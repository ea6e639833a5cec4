"""`cardsim dealer`."""

import contextlib
import functools
import math
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cardsim.cli.arguments import PastedCommand, read_with, strict_option
from cardsim.cli.completion import paths
from cardsim.cli.console import note, write_duration
from cardsim.engine.cores import MAX_WORKERS
from cardsim.errors import InputError, quote
from cardsim.model.version import VERSION
from cardsim.text.entry import MAX_COUNT, whole_number
from cardsim.text.located import Source, Text, read_file
from cardsim.text.warnings import collect_warnings

if TYPE_CHECKING:
    from cardsim.runs.dealer import ScriptRun

_FORMATS = tuple(f"{name} print{name}" for name in ("all", "ew", "pbn", "compact", "oneline"))
_DEALERS = ("N north", "E east", "S south", "W west")
_VULNERABLE = ("None neither", "NS N-S north-south", "EW E-W east-west", "All both")
_SEATS = ("north", "east", "south", "west")
_NOT_WITH = {
    "exact": ("level", "write_leveled", "errors"),
    "level": ("write_leveled", "swapping", "explain", "timeout"),
    "write_leveled": ("input_deals", "swapping", *_SEATS),
}
"""The flags that each of these cannot be used with."""


def _number(*names: str, least: int, most: int = MAX_COUNT, description: str) -> Callable[..., Any]:
    """Declare an option that takes a whole number."""
    read = read_with(lambda text: whole_number(text, "its value", least, most))
    return click.option(*names, metavar="N", callback=read, help=description)


def _word(*names: str, words: Sequence[str], description: str) -> Callable[..., Any]:
    """Declare an option that takes one of some words, in any case. Its value is the word's place among them.

    Each item of `words` has the spellings of one word, with spaces between them.
    """
    places = {spelling.lower(): place for place, word in enumerate(words) for spelling in word.split()}
    usual = [word.split()[0] for word in words]

    def read(text: Text) -> int:
        if text.value.lower() not in places:
            raise text.error(f"{text.quoted} is not one of {', '.join(usual)}")
        return places[text.value.lower()]

    return click.option(
        *names,
        metavar="WORD",
        callback=read_with(read),
        shell_complete=lambda _context, _parameter, start: [word for word in usual if word.startswith(start)],
        help=description.format(", ".join(usual)),
    )


@click.command(cls=PastedCommand)
@click.argument("files", metavar="[FILE]", nargs=-1, shell_complete=paths)
@_number("-g", "--generate", least=-MAX_COUNT, description="The most deals to make, in place of the script's.")
@_number("-p", "--produce", least=-MAX_COUNT, description="The most deals to accept, in place of the script's.")
@_number("-s", "--seed", least=-(2**63), most=2**64 - 1, description="The seed.  [default: drawn, and printed]")
@click.option("--classic", is_flag=True, help="Use the deals and defaults of Debian's dealer, on one core.")
@click.option("--exact", is_flag=True, help="Go through every deal, and give averages and shares as fractions.")
@click.option("--no-direct", is_flag=True, help="Deal every deal, even those that cannot match.")
@click.option("--explain", is_flag=True, help="Say how many deals each part of the condition keeps.")
@click.option("--errors", is_flag=True, help="Print each average with its standard error.")
@click.option("--level", is_flag=True, help="Deal the HandType_ variables in exactly the proportions of their shares.")
@click.option(
    "--write-leveled",
    metavar="FILE",
    shell_complete=paths,
    help="Write a script that levels itself with rnd, for BBO, and print no deals; - is stdout.",
)
@_word("-f", "--format", words=_FORMATS, description="Print each deal so, in place of the script's way: {}.")
@_word("-d", "--dealer", words=_DEALERS, description="The dealer, in place of the script's: {}.")
@_word("--vulnerable", words=_VULNERABLE, description="The vulnerability, in place of the script's: {}.")
@strict_option
@click.option("--param", "params", metavar="N=TEXT", multiple=True, help="The text for $0 to $9.")
@click.option(
    "--input-deals",
    metavar="FILE",
    shell_complete=paths,
    help="Take the deals of PBN, LIN, dealer's output, a .zrd library, a results folder or a link; - is stdin.",
)
@click.option("--distinct", is_flag=True, help="Count once a deal that --input-deals repeats.")
@_number("-R", "--workers", least=1, most=MAX_WORKERS, description="Threads to deal on.  [default: the cores granted]")
@click.option("-v", "trailer_toggles", count=True, help="Turn the closing statistics off, or on again.")
@click.option("-q", "pbn_toggles", count=True, help="Turn PBN output off, or on again.")
@click.option("-m", "progress_toggles", count=True, help="Show progress on stderr.")
@click.option("-0", "swapping", flag_value="0", help="Exchange no hands.  [default]")
@click.option("-2", "swapping", flag_value="2", help="Follow each deal with East's and West's hands exchanged.")
@click.option("-3", "swapping", flag_value="3", help="Follow each deal with all five other orders of three hands.")
@_number("-t", "timeout", least=0, description="Exit 1 if nothing has matched after N seconds.")
@click.option("-N", "north", metavar="CARDS", help="Predeal to North, as in SAK,HQ2. Likewise -E, -S and -W.")
@click.option("-E", "east", hidden=True)
@click.option("-S", "south", hidden=True)
@click.option("-W", "west", hidden=True)
@click.option("-T", "title", metavar="TEXT", help="The title, in place of the script's.")
@click.option(
    "-C", "csv_file", metavar="FILE", shell_complete=paths, help="Append csvrpt's rows to a file; w:FILE replaces it."
)
@click.option("-X", "export_file", metavar="FILE", shell_complete=paths, help="Write export's lines to a file.")
@click.option("-V", "version", is_flag=True, help="Print the version and exit 1, as dealer does.")
@click.option("-u", "upper_case", is_flag=True, hidden=True)
@click.option("-e", "exhaust", is_flag=True, hidden=True)
@click.option("-l", "library", hidden=True)
def dealer(files: tuple[str, ...], **flags: Any) -> None:
    """Run a script as the dealer program does. With no FILE, read it from stdin.

    \b
    Example:
      cardsim dealer -p 16 -s 1 stayman.dlr
      echo 'condition hcp(north) >= 20' | cardsim dealer -p 2
    """
    _handle_legacy_flags(files, flags)
    _check_combination(flags)
    with collect_warnings(strict=flags["strict"]):
        run = _plan(files, flags)
    if flags["write_leveled"]:
        _write_levelled(run, flags["write_leveled"], files)
        return
    with contextlib.ExitStack() as stack:
        out, csv = sys.stdout.buffer, flags["csv_file"] or ""
        streams: dict[str, Any] = {"out": out} if flags["pbn_toggles"] % 2 else {"out": out, "pbn": out}
        for stream, name, mode in (
            ("csv", csv.removeprefix("w:"), "wb" if csv.startswith("w:") else "ab"),
            ("export", flags["export_file"], "wb"),
        ):
            streams[stream] = stack.enter_context(click.open_file(name, mode)) if name else out
        run.run(streams)


def _plan(files: tuple[str, ...], flags: dict[str, Any]) -> "ScriptRun":
    """Read the script, and apply the flags to it."""
    from cardsim.games.bridge.notation import SEATS
    from cardsim.games.bridge.script.statements import read_script

    script = read_script(_read(files[0] if files else "-"), dict(map(_read_param, flags["params"])))
    script.generate, script.produce = flags["generate"] or script.generate, flags["produce"] or script.produce
    script.seed = script.seed if flags["seed"] is None else flags["seed"] % 2**64
    script.title = script.title if flags["title"] is None else flags["title"]
    script.classic = flags["classic"]
    script.dealer = script.dealer if flags["dealer"] is None else flags["dealer"]
    script.vulnerable = script.vulnerable if flags["vulnerable"] is None else flags["vulnerable"]
    if flags["format"] is not None:
        action = Text.of(Source(f"action {_FORMATS[flags['format']].split()[1]}", "-f", None))
        to_files = [one for one in script.actions.prints if one.stream in ("csv", "export")]
        script.actions.prints, script.printing = read_script(action, {}).actions.prints + to_files, True
    for name, seat in SEATS.items():
        if flags[name]:
            script.predeal.read_all(Text.of(Source(flags[name], f"-{name[0].upper()}", None)), seat)
    from cardsim.runs.dealer import Flags, ScriptRun  # a mistake in the script need not wait for the engine

    return ScriptRun(
        script,
        Flags(
            file=files[0] if files else "(null)",
            swapping=int(flags["swapping"] or 0),
            input_deals=None if flags["input_deals"] is None else _read_deals(flags["input_deals"], flags["distinct"]),
            distinct=flags["distinct"],
            workers=flags["workers"],
            trailer=flags["trailer_toggles"] % 2 == 0,
            explain=flags["explain"],
            direct=not flags["no_direct"],
            exact=flags["exact"],
            timeout=flags["timeout"] or math.inf,
            on_progress=(lambda share: _show_percent(int(100 * share))) if flags["progress_toggles"] % 2 else None,
            on_long_solving=lambda left: note(
                f"note: double-dummy solving will take about {write_duration(left)} more"
            ),
            errors=flags["errors"],
            level=flags["level"],
        ),
    )


def _check_combination(flags: dict[str, Any]) -> None:
    written = {"timeout": "-t", "swapping": f"-{flags['swapping']}"} | {seat: f"-{seat[0].upper()}" for seat in _SEATS}
    given = {
        name: written.get(name, f"--{name.replace('_', '-')}")
        for name, value in flags.items()
        if value and (name, value) != ("swapping", "0")
    }
    for name, others in _NOT_WITH.items():
        for other in others:
            if name in given and other in given:
                raise InputError(f"{given[name]} cannot be used with {given[other]}")


def _write_levelled(run: "ScriptRun", name: str, files: tuple[str, ...]) -> None:
    from cardsim.results.writing import write_text

    path = Path(name)
    if name == "-":
        click.echo(run.levelled_text(), nl=False)
    elif files and files[0] != "-" and path.exists() and path.samefile(files[0]):
        raise InputError(f"--write-leveled: {quote(name)} is the script itself; choose another file")
    else:
        write_text(path, run.levelled_text())
        note(f"the levelled script is in {quote(name)}")


def _handle_legacy_flags(files: tuple[str, ...], flags: dict[str, Any]) -> None:
    """Handle the flags and extra arguments that exist only for compatibility with dealer. Some end the command."""
    if flags["version"]:
        click.echo(f"cardsim dealer {VERSION}")
        sys.exit(1)
    if flags["exhaust"]:
        note("Exhaust mode not included in this executable")
        sys.exit(1)
    if flags["library"] is not None:
        raise InputError(
            "-l: cardsim does not read GIB's library.dat; give --input-deals its text form, or a .zrd file"
        )
    if len(files) > 2:
        raise click.UsageError("give one script at a time")
    if len(files) == 2:
        note(f"note: as in dealer, the second file, {quote(files[1])}, is ignored")
    if flags["input_deals"] == "-" and files[:1] in ((), ("-",)):
        raise InputError("the script and the deals cannot both come from stdin")


def _read(name: str) -> Text:
    return read_file(None if name == "-" else Path(name))


def _read_deals(given: str, distinct: bool) -> Text:
    """`--input-deals` takes either the deals themselves, such as a handviewer link, or the name of a file."""
    from cardsim.games.bridge.deal_files import holds_deals, open_deals

    if holds_deals(given):
        return Text.of(Source(given, "--input-deals", None))
    return _read(given) if given == "-" else open_deals(Path(given), distinct=distinct)


def _read_param(param: str) -> tuple[int, str]:
    number, equals, text = param.removeprefix("$").partition("=")
    if not equals or number not in list("0123456789"):
        raise InputError(f"--param: {quote(param)} is not N=TEXT, with N from 0 to 9, as in 0=west")
    return int(number), text


@functools.lru_cache(maxsize=1)
def _show_percent(percent: int) -> None:
    """Show the progress. The cache makes a call do nothing if the figure has not changed."""
    click.echo(f"Calculating... {percent:2d}% complete\r", nl=False, err=True)
