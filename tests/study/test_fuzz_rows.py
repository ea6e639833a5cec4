"""Whatever a table or a span holds, the outcome is a study or an `InputError`."""

import random

import hypothesis
import pandas as pd
from hypothesis import strategies as st

from cardsim.study.reading import read_study, restore_study
from tests.study.test_fuzz import EFFORT, attempt, fuzz, mutated, texts
from tests.study.test_rows import FORMS, typed_frame

CSV = [*',;\t|"\n. 0159', '""', "sep=;\n", "hero", "AA", "1,5", "1.000", "\x1f", "e+9"]
SPANS = [*"0159-+,. k", "..", "..", " step ", "1e3", "\u2026"]


def check(rows, **keys):
    """Read a table, and see that its columns take their types and that it is restored."""
    scenario = {"game": "bridge", "rows": rows} | keys
    if study := attempt(read_study, {"scenarios": [scenario]}):
        sweep = study.items[0].sweep
        assert all(len(one) == 1 for one in sweep.table_columns([study.size - 1], study.column_types).values())
        assert restore_study(study.source, study.files).identity == study.identity


def test_mutated_csv_files(write):
    rng, forms = random.Random(1), [form for form in FORMS.values() if isinstance(form, str)]
    for _ in range(50 * EFFORT):
        check(write(mutated(rng, rng.choice(forms), CSV), "x.csv"), **rng.choice([{}, {"average": "${pot_size}"}]))


def test_short_csv_files(write):
    rng = random.Random(2)
    for _ in range(50 * EFFORT):
        check(write("".join(rng.choices(CSV, k=rng.randrange(12))), "x.csv"))


def test_damaged_parquet_files(write):
    rng, clean = random.Random(3), typed_frame().to_parquet(compression=None)
    for _ in range(30 * EFFORT):
        at = rng.randrange(len(clean))
        check(write(clean[:at] + rng.randbytes(1) + clean[at + 1 :], "x.parquet"))


CELLS = st.none() | st.integers() | st.floats() | st.booleans() | st.binary(max_size=3) | st.dates() | st.decimals()
CELLS |= st.sampled_from(["", "AA", "\ud800", "\0", [1, 2], ("As", "Kd"), {"a": 1}, pd.NA, pd.NaT, 1j])


@fuzz
@hypothesis.given(st.lists(st.dictionaries(st.sampled_from(["a", "A", "", "row", 1, None]), CELLS), max_size=3))
def test_dicts_and_frames(rows):
    check(rows)
    check(pd.DataFrame(rows, dtype=object))


@fuzz
@hypothesis.given(st.lists(texts(SPANS), min_size=1, max_size=2))
def test_spans(written):
    for values in (written, written[0]):
        attempt(read_study, {"scenarios": [{"game": "bridge", "sweep": {"k": values}}]}, most_plans=1)
