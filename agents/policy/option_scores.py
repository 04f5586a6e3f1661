"""The network's output layer, in which each decision scores its options with its own weights.

Tensor operations must copy those weights to every option, which on a CPU costs more than the rest of training.
The CPU path is therefore a fused kernel with a hand-written backward pass.
"""

from typing import Any

import numpy as np
import torch

from flyer_env.jit import (
    JIT_OPTIONS,
    SIMD_WIDTH,
    ZERO,
    compute_dot_product,
    inlined,
    kernel,
    reduce_sum,
    simd_range,
    where,
)

from .packing import RaggedBatch


def compute_option_scores(
    packed: RaggedBatch, rows: torch.Tensor, projected: torch.Tensor, weights: torch.Tensor
) -> torch.Tensor:
    """Return the score of each option.

    Args:
        packed: Supplies `segment_ids`, the decision of each option.
        rows: (options, features) option features.
        projected: (options, width) hidden pre-activations, without the bias.
        weights: (decisions, features + 2 * width) linear weights, hidden biases and output weights.
    """
    if rows.is_cpu and projected.shape[1] % SIMD_WIDTH == 0:
        return _FusedScores.apply(projected, weights, rows.contiguous(), packed.segment_ids)
    return compute_scores_unfused(packed, rows, projected, weights)


def compute_scores_unfused(
    packed: RaggedBatch, rows: torch.Tensor, projected: torch.Tensor, weights: torch.Tensor
) -> torch.Tensor:
    """Compute the result of `compute_option_scores` with tensor operations, on any device."""
    width = projected.shape[1]
    linear, bias, output = weights.index_select(0, packed.segment_ids).split([rows.shape[1], width, width], dim=1)
    return (rows * linear).sum(1) + ((projected + bias).relu() * output).sum(1)


@inlined
def _split_weights(weights: Any, feature_count: int, width: int) -> tuple[Any, Any, Any]:
    return weights, weights[feature_count:], weights[feature_count + width :]


@kernel(**JIT_OPTIONS)
def _run_forward(projected: Any, weights: Any, rows: Any, segment_ids: Any, scores: Any) -> None:
    width = projected.shape[1]
    for row, decision in enumerate(segment_ids):
        linear, bias, output = _split_weights(weights[decision], rows.shape[1], width)
        score = compute_dot_product(rows[row], linear)
        for neuron in simd_range(width):
            score += reduce_sum(max(projected[row][neuron] + bias[neuron], ZERO) * output[neuron])
        scores[row] = score


@kernel(**JIT_OPTIONS)
def _run_backward(
    projected: Any, weights: Any, rows: Any, segment_ids: Any, score_grads: Any, projected_grads: Any, weight_grads: Any
) -> None:
    width, feature_count = projected.shape[1], rows.shape[1]
    for row, decision in enumerate(segment_ids):
        score_grad = score_grads[row]
        preview = rows[row]
        _, bias, output = _split_weights(weights[decision], feature_count, width)
        linear_grad, bias_grad, output_grad = _split_weights(weight_grads[decision], feature_count, width)
        for neuron in simd_range(width):
            hidden = max(projected[row][neuron] + bias[neuron], ZERO)
            projected_grads[row][neuron] = hidden_grad = where(hidden > ZERO, score_grad * output[neuron], ZERO)
            bias_grad[neuron] += hidden_grad
            output_grad[neuron] += score_grad * hidden
        for feature in simd_range(feature_count & -SIMD_WIDTH):
            linear_grad[feature] += score_grad * preview[feature]
        for tail_index in range(feature_count & -SIMD_WIDTH, feature_count):
            linear_grad[tail_index] += score_grad * preview[tail_index]


def _to_arrays(*tensors: torch.Tensor) -> list[np.ndarray]:
    return [tensor.detach().numpy() for tensor in tensors]


class _FusedScores(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, *inputs: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(*inputs)
        scores = inputs[0].new_empty(len(inputs[0]))
        _run_forward(*_to_arrays(*inputs, scores))
        return scores

    @staticmethod
    def backward(context: Any, *score_grads: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None, None]:
        projected, weights, *_ = inputs = context.saved_tensors
        gradients = torch.empty_like(projected), torch.zeros_like(weights)
        _run_backward(*_to_arrays(*inputs, score_grads[0].contiguous(), *gradients))
        return *gradients, None, None
