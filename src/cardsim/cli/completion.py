"""`cardsim completion`, and the completions that the shell offers for arguments."""

import click
from click.shell_completion import CompletionItem, get_completion_class
from click.types import StringParamType


class KeyWords(StringParamType):
    """A parameter type that completes to the values of a study key. The key's own reader checks the value."""

    def __init__(self, key: str, game: str | None = None) -> None:
        self._key, self._game = key, game

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        """The values that start with what has been typed since the last comma."""
        before, comma, start = incomplete.rpartition(",")
        return [CompletionItem(before + comma + word) for word in self._words() if word.startswith(start)]

    def get_missing_message(self, param: click.Parameter, ctx: click.Context | None) -> str:
        """What Click adds when an argument is left out."""
        return f"Choose from {', '.join(self._words())}."

    def _words(self) -> list[str]:
        from cardsim.games import GAMES
        from cardsim.study.keys import SCENARIO
        from cardsim.text.keys import offered_words

        keys = {**SCENARIO, **(GAMES[self._game].keys if self._game else {})}
        return list(offered_words(keys[self._key].shape)) if self._key in keys else []


def complete_from_study_keys(command: click.Command, game: str, **keys: str) -> click.Command:
    """Make each flag that has the name of one of a game's study keys complete to that key's values.

    `keys` maps the names of other flags to the keys whose values they take.
    """
    for parameter in command.params:
        if isinstance(parameter, click.Option) and parameter.name and parameter.type is click.STRING:
            parameter.type = KeyWords(keys.get(parameter.name, parameter.name), game)
    return command


def paths(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
    """Have the shell complete a path."""
    return [CompletionItem(incomplete, type="file")]


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete in a shell.

    To turn it on, put your shell's line in ~/.bashrc, in ~/.zshrc after compinit, or in ~/.config/fish/config.fish.

    \b
    Example:
      eval "$(cardsim completion bash)"
      eval "$(cardsim completion zsh)"
      cardsim completion fish | source
    """
    script = get_completion_class(shell)
    assert script
    click.echo(script(context.find_root().command, {}, "cardsim", "_CARDSIM_COMPLETE").source())
