"""English and Japanese say the same things."""

from string import Formatter

import pytest

from tehon.rubrics.load import built_in
from tehon.wording import DATA, phrases


def fields(value):
    """A sentence's {fields}. Of a list, only that it is one: each language has its own words."""
    if not isinstance(value, str):
        return type(value)
    return {name for _, name, _, _ in Formatter().parse(value) if name and name.isidentifier()}


@pytest.mark.parametrize("area", sorted({file.name.split(".")[0] for file in DATA.glob("*.toml")}))
def test_both_languages_have_the_same_keys_and_fields(area):
    english, japanese = (
        {key: fields(it) for key, it in phrases(area, name).items()} for name in ("en", "ja")
    )
    assert english == japanese


def test_both_rubrics_score_alike():
    def scoring(rubric):
        return (
            rubric.id,
            rubric.pass_score,
            rubric.weights,
            [(it.id, it.category) for it in rubric.viewpoints],
        )

    assert scoring(built_in("en")) == scoring(built_in("ja"))
