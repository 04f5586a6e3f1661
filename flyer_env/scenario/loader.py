"""Resolution of a built-in name, path or mapping to a scenario validated against its rule set's schema."""

import io
import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from numbers import Integral
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict
from ruamel.yaml import YAML

from flyer_env.core.limits import MAX_ARMY
from flyer_env.rules import RULE_SETS, get_rule_set
from flyer_env.schema import Spec
from flyer_env.schema.scenario import Version
from flyer_env.schema.text import format_unknown_name, format_value, match_keyword
from flyer_env.support.names import BUILTIN_PREFIX, BuiltinName, Namespace

from .document import Document, ScenarioError
from .generator import MIN_ARMY_SIZE, sample_scenario_content
from .reader import parse_document, read_document
from .scenario import Scenario

ScenarioSource = str | os.PathLike[str] | Mapping[str, Any] | Scenario

_SCENARIO_DIRECTORY = files("flyer_env.configs") / "scenarios"
_GENERATED_NAME = re.compile(rf"({'|'.join(RULE_SETS)})/generated-([0-9]{{1,19}})(?:x([0-9]{{1,9}}))?")


class _Header(Spec):
    """The keys that select the schema for the rest of the file."""

    model_config = ConfigDict(extra="ignore")

    version: Version = 1
    # If the key is missing or misspelt, the default rule set's schema reports it.
    rules: Annotated[str, match_keyword("rule set", RULE_SETS)] = next(iter(RULE_SETS))


def load_scenario(source: ScenarioSource) -> Scenario:
    """Load a scenario from a built-in name such as "sortie/skirmish", a path, or a mapping of a file's content.

    Raises:
        ScenarioError: `source` is unknown, unreadable or invalid.
    """
    if isinstance(source, Scenario):
        return source
    if isinstance(source, Mapping):
        return _build_scenario("custom", Document("scenario", source))
    if not isinstance(source, str | os.PathLike):
        raise ScenarioError(f"scenario must be a built-in name, a path or a mapping, got {format_value(source)}")
    if isinstance(source, str):
        if name := SCENARIOS.find_builtin(source):
            if match := _GENERATED_NAME.fullmatch(name.lower()):
                return generate_scenario(match[1], int(match[2]), int(match[3]) if match[3] else None)
            return _load_builtin(name.lower())
        if not Path(source).suffix and not os.path.exists(os.path.expanduser(source)):
            raise ScenarioError(f"no such file, and {format_unknown_name('scenario', source, _find_builtins())}")
    return _build_scenario(Path(source).stem, read_document(source))


def generate_scenario(rule_set: str, seed: int, size: int | None = None) -> Scenario:
    """Generate a random scenario. The same arguments give the same scenario in every release.

    `size` is the number of detachments a side, from 4 to 32. By default it is sampled from 6 to 16.
    """
    if rule_set not in RULE_SETS:
        raise ScenarioError(format_unknown_name("rule set", str(rule_set), RULE_SETS))
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 10**19):
        raise ScenarioError(f"seed must be an integer from 0 to 10^19 - 1, got {format_value(seed)}")
    if size is not None and size not in range(MIN_ARMY_SIZE, MAX_ARMY + 1):
        raise ScenarioError(f"size must be {MIN_ARMY_SIZE} to {MAX_ARMY} detachments, got {format_value(size)}")
    return _generate_cached(rule_set, int(seed), size and int(size))


@lru_cache(maxsize=32)
def _generate_cached(rule_set: str, seed: int, size: int | None) -> Scenario:
    name = f"{rule_set}/generated-{seed}" + (f"x{size}" if size else "")
    skirmish, battle = (_load_builtin(f"{rule_set}/{kind}") for kind in ("skirmish", "battle"))
    return _build_scenario(name, Document(name, sample_scenario_content(skirmish, battle, seed, size)))


def _is_builtin(name: str) -> bool:
    return name.lower() in _find_builtins() or bool(_GENERATED_NAME.fullmatch(name.lower()))


SCENARIOS = Namespace("scenario", _is_builtin, error_type=ScenarioError)


def is_builtin_name(text: str) -> bool:
    """Return whether `text` names a built-in or generated scenario, which loads without reading a user's file."""
    return _is_builtin(text.removeprefix(BUILTIN_PREFIX))


def builtin_scenarios() -> list[str]:
    """List the names of the built-in scenarios, sorted."""
    return sorted(_find_builtins())


def read_template(builtin: str | None = None) -> str:
    """Return YAML for a new scenario file: the scenario named `builtin`, or by default the commented template."""
    builtin = builtin and builtin.removeprefix(BUILTIN_PREFIX)
    if builtin is not None and _GENERATED_NAME.fullmatch(builtin.lower()):
        return _format_yaml(load_scenario(BuiltinName(builtin)))
    if builtin is not None and builtin.lower() not in _find_builtins():
        raise ScenarioError(format_unknown_name("scenario", builtin, _find_builtins()))
    file = _SCENARIO_DIRECTORY / "template.yaml" if builtin is None else _find_builtins()[builtin.lower()]
    return file.read_text(encoding="utf-8")


def _format_yaml(scenario: Scenario) -> str:
    writer, text = YAML(typ="safe", pure=True), io.StringIO()
    writer.width, writer.sort_base_mapping_type_on_output = 110, False  # type: ignore[assignment]
    writer.dump(scenario.spec.model_dump(mode="json", exclude_defaults=True), text)
    return text.getvalue()


@cache
def _find_builtins() -> dict[str, Traversable]:
    return {
        f"{directory.name}/{file.name.removesuffix('.yaml')}": file
        for directory in _SCENARIO_DIRECTORY.iterdir()
        if directory.is_dir()
        for file in directory.iterdir()
        if file.name.endswith(".yaml")
    }


@cache
def _load_builtin(name: str) -> Scenario:
    return _build_scenario(name, parse_document(name, _find_builtins()[name].read_bytes()))


def _build_scenario(name: str, document: Document) -> Scenario:
    schema = get_rule_set(document.validate(_Header).rules).schema
    return Scenario(name, document.validate(schema))
