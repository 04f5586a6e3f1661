"""Packing of decisions into ragged batches that hold only the legal options, and sampling from their scores."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

from flyer_env.jit import JIT_OPTIONS, SIMD_WIDTH, ZERO, inlined, kernel, simd_range
from flyer_env.rules import ROLES, RuleSet
from flyer_env.simulation import ACTION_COUNT, Buffers

from .surroundings import SURROUNDINGS, add_surroundings

ARMIES = ("own", "enemy")


class RaggedBatch(NamedTuple):
    """A batch of decisions, with the rows of their legal options concatenated."""

    context: torch.Tensor  # (decisions, context features)
    rows: torch.Tensor  # (options, option features)
    segment_ids: torch.Tensor  # (options,) index of each row's decision
    offsets: torch.Tensor  # (decisions,) index of each decision's first row

    def to(self, device: torch.device) -> "RaggedBatch":
        """Return the batch with its tensors on `device`."""
        return RaggedBatch(*(tensor.to(device) for tensor in self))


@cache
def get_feature_names(rules: RuleSet, previews: bool, surroundings: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the column names of `RaggedBatch.context` and `RaggedBatch.rows`.

    Without `previews`, an option's row is the one-hot encoding of its action.
    """
    names = {key: columns.names for key, columns in rules.features.items()}
    acting = [f"acting_{name}" for name in names["units"]]
    if not previews:
        pooled = [f"{army}_{role}_{name}" for army in ARMIES for role in ROLES for name in names["units"]]
        return (*names["game"], *pooled, *acting), tuple(f"action_{action}" for action in range(ACTION_COUNT))
    summaries = [f"{army}_{name}" for army in ARMIES for name in names["summary"]]
    highest = [f"highest_{name}" for name in names["previews"]]
    surroundings_names = SURROUNDINGS.names if surroundings else ()
    return (*names["game"], *summaries, *highest, *acting), (*names["previews"], *surroundings_names)


@inlined
def copy_floats(source: Any, target: Any, count: int) -> None:
    """Copy the first `count` values of `source` to `target` with SIMD instructions."""
    for index in simd_range(count & -SIMD_WIDTH):
        target[index] = source[index]
    for tail_index in range(count & -SIMD_WIDTH, count):
        target[tail_index] = source[tail_index]


@kernel(**JIT_OPTIONS)
def _pack_state(game_features: Any, units: Any, acting_column: int, games: Any, context: Any) -> None:
    """Write the game features to the start of each context, and the acting detachment's features to its end."""
    for index, game in enumerate(games):
        copy_floats(game_features[game], context[index], game_features.shape[1])
        acting_features = context[index][context.shape[1] - units.shape[2] :]
        acting_features[:] = ZERO
        for unit in range(units.shape[1]):
            if units[game][unit][acting_column]:
                copy_floats(units[game][unit], acting_features, len(acting_features))


@kernel(**JIT_OPTIONS)
def _pack_previews(
    summaries: Any, previews: Any, counts: Any, games: Any, column: int, context: Any, rows: Any
) -> None:
    """Copy the legal previews to `rows`, and the army summaries and preview maxima to `context` from `column`."""
    width, summary_width, row_offset = previews.shape[2], summaries.shape[2], 0
    for index, game in enumerate(games):
        for army in range(2):
            copy_floats(summaries[game][army], context[index][column + army * summary_width :], summary_width)
        highest = context[index][column + 2 * summary_width :]
        copy_floats(previews[game][0], highest, width)
        for option in range(counts[index]):
            preview, row = previews[game][option], rows[row_offset + option]
            for feature in simd_range(width & -SIMD_WIDTH):
                row[feature], highest[feature] = preview[feature], max(highest[feature], preview[feature])
            for tail in range(width & -SIMD_WIDTH, width):
                row[tail], highest[tail] = preview[tail], max(highest[tail], preview[tail])
        row_offset += counts[index]


def _pack_without_previews(rules: RuleSet, buffers: Buffers, games: np.ndarray, context: Any, rows: np.ndarray) -> None:
    """Write each army's unit features, summed by role, to `context`, and one-hot actions to `rows`."""
    units, column = buffers.arrays["units"][games], buffers.arrays["game"].shape[1]
    armies = units.reshape(len(games), 2, -1, units.shape[2])
    role = rules.features["units"].names.index(f"role_{ROLES[0]}")
    pooled = (armies[..., role : role + len(ROLES)].swapaxes(2, 3) @ armies).reshape(len(games), -1)
    context[:, column : column + pooled.shape[1]] = pooled
    rows[:] = 0
    rows[np.arange(len(rows)), np.nonzero(buffers.mask[games])[1]] = 1


def pack_decisions(
    rules: RuleSet,
    sources: Sequence[tuple[Buffers, np.ndarray]],
    previews: bool = True,
    surroundings: bool = False,
    context: np.ndarray | None = None,
    rows: np.ndarray | None = None,
) -> RaggedBatch:
    """Pack the current decisions of several batches into one `RaggedBatch`.

    Args:
        rules: The rule set of all batches.
        sources: Each batch's buffers, and the indices of the games to pack from them.
        previews: Whether options are described by previews, or by one-hot actions.
        surroundings: Whether to append the `Surroundings` features to each preview.
        context: Optional output array for `RaggedBatch.context`.
        rows: Optional output array for `RaggedBatch.rows`, with at least one row for each option.
    """
    counts = np.concatenate([buffers.count[games] for buffers, games in sources], dtype=np.int64)
    ends, (context_width, row_width) = counts.cumsum(), map(len, get_feature_names(rules, previews, surroundings))
    context = np.empty((len(counts), context_width), np.float32) if context is None else context
    rows = np.empty((ends[-1], row_width), np.float32) if rows is None else rows[: ends[-1]]
    offsets, acting_column, start = ends - counts, rules.features["units"].names.index("acting"), 0
    for buffers, games in sources:
        arrays, stop = buffers.arrays, start + len(games)
        outputs = context[start:stop], rows[offsets[start] : ends[stop - 1]]
        _pack_state(arrays["game"], arrays["units"], acting_column, games, outputs[0])
        if previews:
            column = arrays["game"].shape[1]
            _pack_previews(arrays["summary"], arrays["previews"], counts[start:stop], games, column, *outputs)
            if surroundings:
                add_surroundings(buffers, games, counts[start:stop], outputs[1])
        else:
            _pack_without_previews(rules, buffers, games, *outputs)
        start = stop
    return RaggedBatch(*map(torch.from_numpy, (context, rows, np.arange(len(counts)).repeat(counts), offsets)))


@kernel(error_model="numpy")
def sample_options(
    scores: np.ndarray, offsets: np.ndarray, uniform_samples: np.ndarray, temperature: float
) -> tuple[np.ndarray, np.ndarray]:
    """Sample an option for each decision from the softmax of its scores, or take the argmax at temperature 0.

    Returns:
        The option index of each decision, and the probability of each row.
    """
    options, probabilities = np.empty(len(offsets), np.int64), np.zeros(len(scores), np.float32)
    for index, start in enumerate(offsets):
        end = offsets[index + 1] if index + 1 < len(offsets) else len(scores)
        option_scores, option_probabilities = scores[start:end], probabilities[start:end]
        options[index] = best = np.argmax(option_scores)
        if not temperature:
            option_probabilities[best] = 1
            continue
        total, remaining = ZERO, uniform_samples[index]
        for option, score in enumerate(option_scores):
            option_probabilities[option] = np.exp(np.float32((score - option_scores[best]) / temperature))
            total += option_probabilities[option]
        for option in range(len(option_scores)):
            option_probabilities[option] /= total
            if 0 <= remaining < option_probabilities[option]:
                options[index] = option
            remaining -= option_probabilities[option]
    return options, probabilities
