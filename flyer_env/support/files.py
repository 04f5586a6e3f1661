"""Atomic file replacement."""

import os
import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Replace `path` with `content`. Concurrent writers do not share a temporary file."""
    temporary_path = path.with_name(f".{uuid.uuid4().hex[:16]}.part")
    try:
        with temporary_path.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
