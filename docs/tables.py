"""Regenerates the reference tables in the docs from the code: `python docs/tables.py`."""

import re
from pathlib import Path

from flyer_agents.policy.surroundings import SURROUNDINGS
from flyer_agents.training.recipe import Recipe
from flyer_env import builtin_scenarios, load_scenario
from flyer_env.core.features import FeatureColumns
from flyer_env.rules import RULE_SETS, get_rule_set

GENERATED_SECTION = re.compile(r"(?<=<!-- generated -->\n).*?(?=<!-- end of generated -->)", re.DOTALL)


def build_feature_rows(features: FeatureColumns) -> dict[str, str]:
    """Map the name and meaning cells of each feature to its column range."""
    rows, first_column = {}, 0
    for field, (name, meaning) in zip(features.record.hints, features.meanings.items(), strict=True):
        names = features.names[first_column : first_column + features.record.dtype[field].itemsize // 4]
        columns = str(first_column)
        if len(names) > 1:
            columns += f"–{first_column + len(names) - 1}"
            meaning += ": " + ", ".join(f"`{column_name.removeprefix(field + '_')}`" for column_name in names)
        rows[f"`{name}` | {meaning}"] = columns
        first_column += len(names)
    return rows


def format_feature_tables() -> str:
    """Format the first rule set's features in full, and for the others the rows that differ."""
    text = ""
    for rules in RULE_SETS:
        for key, features in get_rule_set(rules).features.items():
            base_rows = {} if rules == RULE_SETS[0] else build_feature_rows(get_rule_set(RULE_SETS[0]).features[key])
            rows = "".join(
                f"| {columns} | {row} |\n"
                for row, columns in build_feature_rows(features).items()
                if row not in base_rows
            )
            text += rows and f"\n### `{rules}`: `{key}`\n\n| Columns | Name | Meaning |\n|---|---|---|\n{rows}"
    return text


def format_recipe_table() -> str:
    """Format the recipe keys with their defaults and descriptions."""
    rows = "".join(
        f"| `{name}` | {'' if field.default in (None, ()) else field.default} | {field.description} |\n"
        for name, field in Recipe.model_fields.items()
    )
    return f"\n| key | default | meaning |\n|---|---|---|\n{rows}"


def format_surroundings_table() -> str:
    """Format the names and meanings of the surroundings features."""
    rows = "".join(f"| `{name}` | {meaning} |\n" for name, meaning in SURROUNDINGS.meanings.items())
    return f"\n| name | meaning |\n|---|---|\n{rows}"


def format_scenario_table() -> str:
    """Format the built-in scenarios with their descriptions."""
    rows = "".join(f"| `{name}` | {load_scenario(name).spec.description} |\n" for name in builtin_scenarios())
    return f"\n| name | what it is |\n|---|---|\n{rows}"


def render_pages() -> dict[Path, str]:
    """Return the text of each page that has generated sections, with those sections regenerated."""
    formatters_by_page = {
        "environment.md": [format_feature_tables],
        "training.md": [format_recipe_table, format_surroundings_table],
        "scenarios.md": [format_scenario_table],
    }
    pages = {}
    for name, formatters in formatters_by_page.items():
        path = Path(__file__).with_name(name)
        preamble, *sections = GENERATED_SECTION.split(path.read_text(encoding="utf-8"))
        pages[path] = preamble + "".join(
            f"{format_table()}\n{section}" for format_table, section in zip(formatters, sections, strict=True)
        )
    return pages


if __name__ == "__main__":
    for path, page in render_pages().items():
        path.write_text(page, encoding="utf-8")
