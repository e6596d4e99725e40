from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.construct import construct
from mdcnn.experiment.planning import Plan
from mdcnn.settings import Settings
from mdcnn.settings_table import TABLE
from mdcnn.shell import sidebar
from mdcnn.targets.gallery import GALLERY

words = [
    *GALLERY,
    *ARCHITECTURES,
    "formula",
    "terms",
    "accuracy",
    "sampled",
    "even",
    "true",
    "null",
]
values = (
    st.sampled_from([*words, "nan", "inf", "-1", "0", "1e999", "0,0", "1,2", "x7", "1/t", "|t|"])
    | st.integers(-5, 200).map(str)
    | st.integers().map(str)
    | st.floats().map(str)
    | st.text(max_size=6)
)
names = st.sampled_from([field.name for field in fields(Settings)])


@settings(max_examples=400)
@given(
    st.sampled_from([*GALLERY, "formula", "formula", "formula"]),
    st.dictionaries(names, values, max_size=8),
)
def test_any_link_gives_settings_that_can_be_built_and_linked_again(target, query):
    chosen, _ = Settings.from_query({"target": target} | query)
    assert Settings.from_query(chosen.to_query()) == (chosen, [])
    problem = chosen.function([])
    spec = chosen.spec(problem, [])
    if ARCHITECTURES[spec.architecture].from_formula:
        return
    plan = Plan.of(problem, spec)
    terms = plan.most_terms() if spec.accuracy else plan.terms_for(spec, nearest=True)[0]
    assert plan.passed_limit(terms) is None


def test_value_out_of_range_becomes_the_nearest_with_a_note():
    chosen, notes = Settings.from_query({"depth": "1000000000", "dim": "7"})
    assert (chosen.depth, chosen.dim) == (10_000, 7) and len(notes) == 1 and "10000" in notes[0]


def test_bad_formula_in_a_link_keeps_the_other_settings():
    chosen, notes = Settings.from_query(
        {"target": "formula", "formula": "1/t", "dim": "2", "direction": "1,2"}
    )
    assert (chosen.dim, chosen.direction, chosen.formula) == (2, "1,2", Settings.formula) and notes


def test_each_step_of_depth_changes_the_opening_network():
    opening = Settings()
    problem = opening.function([])
    specs = [replace(opening, depth=depth).spec(problem, []) for depth in sidebar.DEPTHS]
    sizes = {(Plan.of(problem, spec).terms_for(spec, False)[0] - 3) // 2 for spec in specs}
    assert 55 <= len(sidebar.DEPTHS) == len(sizes) <= 65


@pytest.mark.parametrize("query", sidebar.example_links().values())
def test_examples_open_as_written(query):
    chosen, notes = Settings.from_query(query)
    assert notes == []
    if chosen.target != TABLE:
        problem = chosen.function(notes)
        assert construct(problem, chosen.spec(problem, notes)).shortfall is None and notes == []


def test_a_table_gets_the_best_size_unless_one_is_given():
    assert Settings.from_query({"target": TABLE})[0].has_best_size
    assert not Settings.from_query({"target": TABLE, "depth": "40"})[0].has_best_size
    moved_before = Settings(target=TABLE, depth=40)
    assert Settings.from_query(moved_before.to_query())[0].has_best_size


@pytest.mark.parametrize(
    ("saved", "meant"),
    [
        ("sin t/2", "sin(t)/2"),
        ("√2x + y", "sqrt(2)*x + y"),
        ("np.sinc(t)", "sinc(t)"),
        ("2t", "2t"),
    ],
)
def test_a_released_scene_keeps_the_meaning_of_its_formula(saved, meant):
    assert Settings.upgraded({"target": "formula", "formula": saved})["formula"] == meant
    assert Settings.upgraded({"formula": saved, "best_size": True})["formula"] == saved
