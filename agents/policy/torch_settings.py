"""Isolation from the caller's global torch settings, each of which is restored afterwards."""

import multiprocessing
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

_FULL_PRECISIONS = ("none", "ieee")


@contextmanager
def use_thread_count(thread_count: int) -> Iterator[None]:
    """Set torch's intra-op thread count for the duration of the block."""
    previous = torch.get_num_threads()
    torch.set_num_threads(thread_count)
    try:
        yield
    finally:
        torch.set_num_threads(previous)


def _restore_precision(matmul: Any, precision: str) -> None:
    """Prefer "none", so that a precision that was inherited from a parent setting stays inherited."""
    matmul.fp32_precision = "none"
    if matmul.fp32_precision != precision:
        matmul.fp32_precision = precision


def _enter_full_precision(stack: ExitStack, device_type: str) -> None:
    """Disable autocast and reduced-precision matmul until `stack` closes."""
    if torch.is_autocast_enabled(device_type):
        stack.enter_context(torch.autocast(device_type, enabled=False))
    backend: Any = torch.backends.cuda if device_type == "cuda" else torch.backends.mkldnn
    matmul = backend.matmul
    if (precision := matmul.fp32_precision) not in _FULL_PRECISIONS:
        stack.callback(_restore_precision, matmul, precision)
        matmul.fp32_precision = "ieee"


def _enter_worker_thread_limit(stack: ExitStack) -> None:
    """Use one thread in a worker process: if forked, it would deadlock on its parent's OpenMP pool."""
    if multiprocessing.current_process().daemon and torch.get_num_threads() > 1:
        stack.enter_context(use_thread_count(1))


@contextmanager
def isolate_inference(device: torch.device) -> Iterator[None]:
    """Run a forward pass in float32 without autograd. Settings at their defaults are only read."""
    with ExitStack() as stack, torch.inference_mode():
        _enter_worker_thread_limit(stack)
        _enter_full_precision(stack, device.type)
        yield


@contextmanager
def isolate_allocation() -> Iterator[None]:
    """Create ordinary CPU tensors with autograd enabled, whatever the default device and grad mode."""
    with ExitStack() as stack, torch.inference_mode(False), torch.enable_grad():
        _enter_worker_thread_limit(stack)
        if torch.get_default_device().type != "cpu":  # The context slows every torch call.
            stack.enter_context(torch.device("cpu"))
        yield


@contextmanager
def isolate_training(device: torch.device) -> Iterator[None]:
    """As `isolate_allocation`, with float32 as the default dtype and full precision on `device`."""
    with isolate_allocation(), ExitStack() as stack:
        stack.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)
        _enter_full_precision(stack, device.type)
        yield
