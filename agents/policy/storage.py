"""Saving and loading networks as safetensors files, without pickle."""

import hashlib
import json
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError

from flyer_env import FlyerError
from flyer_env.rules import RULE_SETS, get_rule_set
from flyer_env.support import write_atomically

from .integrity import check_zero_runs, compute_checksum
from .network import NetworkShape, OptionNetwork
from .torch_settings import isolate_allocation

FORMAT_VERSION = 1
NETWORK_PREFIX = "network."
CHECKSUM_KEY = "sha256"
MAX_HEADER_BYTES = 100_000_000  # The limit of the safetensors format.


def save_network(
    path: Path, network: OptionNetwork, metadata: dict[str, Any], extra_tensors: dict[str, torch.Tensor] | None = None
) -> None:
    """Atomically write `network`, JSON `metadata` and `extra_tensors` to `path`, with a checksum."""
    tensors = network.state_dict(prefix=NETWORK_PREFIX) | (extra_tensors or {})
    header = {"format_version": FORMAT_VERSION, "network": network.shape.model_dump(), **metadata}
    header[CHECKSUM_KEY] = compute_checksum(header, tensors)
    write_atomically(path, safetensors.torch.save(tensors, {"flyer_env": json.dumps(header)}))


def _read_file(path: Path, expected_sha256: str | None) -> tuple[dict[str, Any], dict[str, torch.Tensor]]:
    """Return the header and the tensors. Nothing is memory-mapped: Windows cannot replace a mapped file."""
    with path.open("rb") as file:
        header_size = min(int.from_bytes(file.read(8), "little"), MAX_HEADER_BYTES)
        header = json.loads(json.loads(file.read(header_size))["__metadata__"]["flyer_env"])
        if header["format_version"] > FORMAT_VERSION:
            raise FlyerError(f"format version {header['format_version']} needs a newer flyer-env")
        file.seek(0)
        content = file.read()
    if expected_sha256 is not None and hashlib.sha256(content).hexdigest() != expected_sha256:
        raise FlyerError("the file is damaged: its SHA-256 is not the released one; reinstall flyer-env")
    return header, safetensors.torch.load(content)


@isolate_allocation()
def load_network(
    path: Path, expected_sha256: str | None = None
) -> tuple[OptionNetwork, dict[str, Any], dict[str, torch.Tensor]]:
    """Return the network, and the metadata and extra tensors that were saved with it.

    Args:
        path: A file written by `save_network`.
        expected_sha256: The digest of the whole file, for one that ships with the package.
    """
    try:
        header, tensors = _read_file(path, expected_sha256)
        checksum = header.pop(CHECKSUM_KEY, None)
        if checksum is not None and checksum != compute_checksum(header, tensors):
            raise FlyerError("the file is damaged: its contents do not match its checksum")
        if not all(tensor.isfinite().all() for tensor in tensors.values()):
            raise FlyerError("its tensors contain NaN or infinite values")
        shape = NetworkShape.model_validate(header["network"])
        if shape.rules not in RULE_SETS:
            raise FlyerError(f"the rule set {shape.rules!r} needs a newer flyer-env")
        if checksum is None:
            check_zero_runs(tensors, shape.previews)
        with torch.device("meta"):  # Initialising weights would draw from torch's global generator.
            network = OptionNetwork(shape, get_rule_set(shape.rules))
        weights = {name: tensors.pop(NETWORK_PREFIX + name).float().clone() for name in network.state_dict()}
        network.load_state_dict(weights, assign=True)
    except FlyerError as error:
        raise FlyerError(f"{path}: {error}") from None
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise FlyerError(f"{path} is not a flyer-env policy, or is damaged: {error}") from None
    return network, header, tensors
