"""YAML parsing: encodings, malformed files and `read_model`."""

import pytest

from flyer_env.scenario import ScenarioError, load_scenario, read_model
from flyer_env.schema import Spec


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encoding_and_line_ending_preserve_hash_and_line_numbers(
    canonical_scenario, load_file, rule_book_text, encoding, newline
):
    text = rule_book_text.replace("\n", newline)
    assert load_file(text.encode(encoding)).hash == canonical_scenario.hash
    with pytest.raises(ScenarioError, match="line 4: rounds"):
        load_file(text.replace("rounds: 5", "rounds: 0").encode(encoding))


def test_anchors_and_merge_keys_are_resolved(load_file, canonical_text):
    text = canonical_text.replace("flak:     {", "flak: &flak {").replace(
        "  tanks:", "  ace: &ace {<<: *flak, Points: 80}\n  pair: {<<: [*ace, *flak], models: 1}\n  tanks:"
    )
    text = text[: text.index("armies:")] + "armies: [&army [ace, pair], *army]"
    spec = load_file(text).spec
    assert spec.units["pair"] == spec.units["flak"].model_copy(update={"points": 80, "models": 1})
    assert [entry.unit for entry in spec.armies[1]] == ["ace", "pair"]


def build_alias_expansion(template):
    levels = [f"a{n}: &a{n} " + template % ", ".join([f"*a{n - 1}"] * 9) for n in range(1, 12)]
    return "\n".join(["a0: &a0 {}", *levels])


MALFORMED_FILES = {
    "empty": (b"", "the file is empty"),
    "comments only": ("# nothing yet\n", "the file is empty"),
    "a list": ("- a\n- b\n", "expected `key: value` pairs"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0", "not UTF-8 text"),
    "windows-1252": ("rules: sortie\ndeployment_depth: 12”".encode("cp1252"), "line 2: not UTF-8 text"),
    "tab": ("scoring:\n\tobjective: 1\n", "line 2: .*tabs with spaces"),
    "no-break space": ("scoring:\n\u00a0\u00a0objective: 1\n", "line 2: .*no-break space"),
    "lone dash": ("gun:\n  ap: -\n", "line 2: .*lone dash in quotes"),
    "no space after colon": ("rules: sortie\nrounds:5\ntable: [1, 2]\n", "line 2.*space after the colon"),
    "no-break space after colon": ("rounds:\u00a05\ntable: [1, 2]\n", "no-break space"),
    "list without brackets": ("gun: {traits: light, flame}\n", "'flame' is not a `key: value` pair"),
    "markdown fence": ("```yaml\nrounds: 5\n```\n", "Markdown fence"),
    "unclosed list": ("table: [60, 48\nrounds: 5\n", "flow sequence at line 1"),
    "two documents": ("rounds: 5\n---\nrounds: 6\n", "single document"),
    "unknown alias": ("rounds: *five\n", "undefined alias"),
    "python tag": ("rounds: !!python/object/apply:int [5]\n", "tag .* is not supported"),
    "wrong tag": ("rounds: !!int five\n", "rounds: cannot read"),
    "bad escape": ('rules: "\\UFFFFFFFF"\n', "not valid YAML"),
    "list as key": ("[a, b]: 1\n", "a key must be a word"),
    "merged list": ("a: {<<: [1]}\n", "merges `key: value` pairs only"),
    "duplicate beside merge": ("a: &a {x: 1}\nb: {<<: *a, y: 1, y: 2}\n", "b.y: duplicate key"),
    "oversized": ("# padding\n" * 20_000, "the file is too large"),
    "deep": ("a: " + "[" * 5000 + "]" * 5000, "levels deep"),
    "recursive alias": ("a: &a [*a]\n", "levels deep"),
    "recursive merge": ("a: &a {<<: *a}\n", "levels deep"),
    "exponential aliases": (build_alias_expansion("[%s]"), "with aliases expanded"),
    "exponential merges": (build_alias_expansion("{<<: [%s]}"), "with aliases expanded"),
}


@pytest.mark.parametrize(("content", "message"), MALFORMED_FILES.values(), ids=MALFORMED_FILES)
def test_malformed_file_reports_cause(load_file, content, message):
    with pytest.raises(ScenarioError, match=rf"mine\.yaml.*{message}"):
        load_file(content)


@pytest.mark.parametrize("name", ["absent.yaml", "."])
def test_missing_file_or_directory_is_rejected(tmp_path, name):
    with pytest.raises(ScenarioError, match="cannot read the file"):
        load_scenario(tmp_path / name)


class Network(Spec):
    widths: tuple[int, ...] = (16,)


class Recipe(Spec):
    learning_rate: float = 0.1
    anneal: bool = False
    network: Network = Network()


def test_read_model_reads_any_spec(tmp_path):
    path = tmp_path / "recipe.yaml"
    path.write_text("Learning Rate: 2e-3\nanneal: true\nnetwork: {WIDTHS: [8, 4]}\n")
    assert read_model(path, Recipe) == Recipe(learning_rate=0.002, anneal=True, network=Network(widths=(8, 4)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("learning_rate: .nan", "learning_rate: .*finite"),
        ("learning_rate: true", "learning_rate: expected a number"),
        ("network: {widths: [8, false]}", "network.widths: expected a number"),
        ("network: {width: [8]}", "network.width: .*did you mean 'widths'"),
    ],
)
def test_read_model_names_the_line_and_key(tmp_path, text, message):
    path = tmp_path / "recipe.yaml"
    path.write_text(f"anneal: true\n{text}\n")
    with pytest.raises(ScenarioError, match=rf"recipe\.yaml, line 2: {message}"):
        read_model(path, Recipe)
