"""`cardsim schema`."""

import click


@click.command()
def schema() -> None:
    """Print the JSON Schema of studies, for editors.

    An editor with a YAML language server uses it for a study that starts with this line:

    \b
      # yaml-language-server: $schema=./cardsim.schema.json

    \b
    Example:
      cardsim schema > cardsim.schema.json
    """
    from cardsim.study.schema import schema_text

    click.echo(schema_text(), nl=False)
