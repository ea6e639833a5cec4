"""`cardsim check`."""

from pathlib import Path

import click

from cardsim.model.errors import plural, printable


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
def check(file: Path) -> None:
    """Validate a study or a dealer script, and show its plan, dealing nothing.

    \b
    Example:
      cardsim check configs/demo.yaml
    """
    from cardsim.study.reading import read_study_or_script

    study = read_study_or_script(file)
    seed = "a seed drawn at the first run" if study.seed is None else f"seed {study.seed}"
    lines = [f"{file}: {plural(len(study.scenarios), 'scenario')}, {seed}"]
    first_with_key: dict[str, str] = {}
    for scenario, entries in zip(study.scenarios, study.resolved, strict=True):
        plan = scenario.plan
        measures = [
            *(["equity"] if plan.players else []),
            *(f"average {average.label}" for average in plan.averages),
            *(f"frequency {frequency.label}" for frequency in plan.frequencies),
        ]
        twin = first_with_key.setdefault(scenario.key(0), scenario.name)
        by = entries.get("by", [])
        facts = {
            scenario.game: plan.summary,
            "condition": " and ".join(plan.conditions) + ("  (no deal can meet this)" if plan.always is False else ""),
            "measures": ", ".join(measures),
            "by": by if isinstance(by, str) else "; ".join(by),
            "keep": f"{scenario.keep:,}" if scenario.keep else "",
            "limits": str(scenario.limits),
            "method": f"{scenario.method}, {plural(len(plan.program.instructions), 'instruction')} for each block",
            "caveat": plan.caveat or "",
            "note": f"shares its deals with {twin}; 'replicate' gives it others" if twin != scenario.name else "",
        }
        lines += ["", scenario.name]
        lines += [f"  {what:<10} {' '.join(fact.split())}" for what, fact in facts.items() if fact]
        lines += [f"  {'':<10} {detail}" for detail in plan.details()]
    click.echo("\n".join(map(printable, lines)))
