"""YAML parsing that records the line of each key and limits file size, nesting depth and alias expansion."""

import os
import re
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from flyer_env.schema.text import format_value, normalize_key

from .document import Document, KeyPath

MAX_BYTES = 100_000
MAX_DEPTH = 16
MAX_VALUES = 20_000

_TOO_DEEP_MESSAGE = f"nested more than {MAX_DEPTH} levels deep"
_NO_BREAK_SPACE_HINT = "replace the no-break spaces with ordinary ones"
_TYPED_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("null", "bool", "int", "float")}
_PLAIN_TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("str", "timestamp", "value", "map", "seq")}
# Hints for syntax errors, by a pattern that matches the offending line.
_SYNTAX_HINTS = {
    r"\t": "replace the tabs with spaces",
    r"\xa0": _NO_BREAK_SPACE_HINT,
    r"^```": "remove the Markdown fence",
    r":\s+-\s*$": 'put a lone dash in quotes: "-"',
    r"^\s*[\w ]+:\S": "put a space after the colon",
    r"^\s*[\w ]+: [^{\[\"']*: ": "check the indentation, and put text that holds a colon in quotes",
}


def read_model[Model: BaseModel](path: str | os.PathLike[str], model: type[Model]) -> Model:
    """Read the YAML file at `path` into `model`, a subclass of `Spec`. Raise `ScenarioError` if it is invalid."""
    return read_document(path).validate(model)


def read_document(path: str | os.PathLike[str]) -> Document:
    """Read and parse the YAML file at `path`. Raise `ScenarioError` if it is unreadable or malformed."""
    try:
        with open(os.path.expanduser(path), "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise Document(path).build_error(f"cannot read the file: {getattr(error, 'strerror', error)}") from None
    return parse_document(path, content)


def parse_document(source: str | os.PathLike[str], content: bytes) -> Document:
    """Parse the YAML in `content`. `source` names it in error messages."""
    document = Document(source)
    if len(content) > MAX_BYTES:
        raise document.build_error(f"the file is too large: the limit is {MAX_BYTES:,} bytes")
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth = MAX_DEPTH
    yaml.composer.warn_double_anchors = False  # YAML allows duplicate anchors; the last one applies.
    try:
        root = yaml.compose(content)
    except ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise document.build_error(f"not UTF-8 text ({error.reason}); save the file as UTF-8", line=line) from None
    except MarkedYAMLError as error:
        raise document.build_error(_format_syntax_error(error), line=error.problem_mark.line + 1) from None
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:  # Bad escapes and directives.
        raise document.build_error(f"not valid YAML: {error}") from None
    if root is None:
        raise document.build_error("the file is empty")
    document.record_line((), root.start_mark.line + 1)
    document.data = _DataBuilder(document, yaml).build_value(root, (), 0)
    return document


def _format_syntax_error(error: MarkedYAMLError) -> str:
    if isinstance(error, MaxDepthExceededError):
        return _TOO_DEEP_MESSAGE
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} at line {error.context_mark.line + 1})"
    lines = re.split(r"\r\n?|\n", error.problem_mark.buffer.rstrip("\0"))
    # A key with a malformed colon continues onto the next line, so the parser reports the error one line late.
    last_lines = [line.partition("#")[0] for line in lines[: error.problem_mark.line + 1][-2:]]
    hints = [hint for pattern, hint in _SYNTAX_HINTS.items() if any(map(re.compile(pattern).search, last_lines))]
    return "; ".join([message, *hints[:1]])


def _get_text_between(first: Node, second: Node) -> str:
    return first.end_mark.buffer[first.end_mark.pointer : second.start_mark.pointer]


class _DataBuilder:
    """Converts YAML nodes to Python data.

    It replaces ruamel's constructor, which expands aliases without limit, discards line numbers,
    and misses duplicate keys in a mapping that also has a merge key.
    """

    def __init__(self, document: Document, yaml: YAML) -> None:
        self.document = document
        self.yaml = yaml
        self.value_count = 0

    def build_node_error(self, message: str, node: Node, keys: KeyPath) -> Exception:
        """Build an error located at the line of `node`."""
        return self.document.build_error(message, keys, node.start_mark.line + 1)

    def check_limits(self, node: Node, keys: KeyPath, depth: int) -> None:
        """Count `node`, and raise if `MAX_VALUES` or `MAX_DEPTH` is exceeded."""
        self.value_count += 1
        if self.value_count > MAX_VALUES:
            raise self.build_node_error(f"too large: over {MAX_VALUES:,} values with aliases expanded", node, keys[:1])
        if depth > MAX_DEPTH:
            raise self.build_node_error(_TOO_DEEP_MESSAGE, node, keys[:1])

    def build_value(self, node: Node, keys: KeyPath, depth: int) -> Any:
        """Convert `node` recursively, recording the line of each key."""
        self.check_limits(node, keys, depth)
        if node.tag in _TYPED_TAGS:
            try:
                return self.yaml.constructor.construct_object(node)
            except (YAMLError, ValueError, LookupError):
                raise self.build_node_error(f"cannot read the value {format_value(node.value)}", node, keys) from None
        if node.tag not in _PLAIN_TAGS:
            raise self.build_node_error(f"the YAML tag {format_value(node.tag)} is not supported", node, keys)
        if isinstance(node, ScalarNode):
            return node.value
        children: dict[Any, tuple[Node, Node]]
        if isinstance(node, SequenceNode):
            children = {index: (item, item) for index, item in enumerate(node.value)}
        else:
            children = self.collect_pairs(node, keys, depth)
        values = {}
        for key, (start, child) in children.items():
            self.document.record_line((*keys, key), start.start_mark.line + 1)
            values[key] = self.build_value(child, (*keys, key), depth + 1)
        return list(values.values()) if isinstance(node, SequenceNode) else values

    def collect_pairs(self, node: Node, keys: KeyPath, depth: int) -> dict[str, tuple[Node, Node]]:
        """Collect the key and value nodes of a mapping, followed by the merged ones that it does not override."""
        if not isinstance(node, MappingNode):
            raise self.build_node_error("`<<` merges `key: value` pairs only", node, keys)
        pairs: dict[str, tuple[Node, Node]] = {}
        for key, value in node.value:
            self.check_limits(key, keys, depth)
            if not isinstance(key, ScalarNode):
                raise self.build_node_error("a key must be a word", key, keys)
            if key.value.startswith("\xa0"):  # Pasted indentation, which YAML takes as part of the key.
                raise self.build_node_error(_NO_BREAK_SPACE_HINT, key, keys)
            if node.flow_style and value.value == "" and ":" not in _get_text_between(key, value):
                hint = "inside { }, put a list in [ ] and a space after each colon"
                raise self.build_node_error(f"{format_value(key.value)} is not a `key: value` pair; {hint}", key, keys)
            if key.value in pairs:
                first_line = pairs[key.value][0].start_mark.line + 1
                raise self.build_node_error(f"duplicate key, first given on line {first_line}", key, (*keys, key.value))
            pairs[key.value] = key, value
        if "<<" in pairs:
            _, merged = pairs.pop("<<")
            for base in merged.value if isinstance(merged, SequenceNode) else [merged]:
                self.check_limits(base, keys, depth)
                overridden = set(map(normalize_key, pairs))
                inherited = self.collect_pairs(base, keys, depth + 1)
                pairs |= {name: pair for name, pair in inherited.items() if normalize_key(name) not in overridden}
        return pairs
