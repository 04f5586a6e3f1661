"""A SHA-256 checksum inside a Parquet file, over all of its bytes and the identity of its shard.

Parquet's page checksums cover neither the footer nor the page headers, and do not identify the run.
"""

import hashlib

import pyarrow as pa
import pyarrow.parquet as pq

_KEY = "flyer_env.checksum"
_PREFIX = b"flyer-env-sha256:"
_PLACEHOLDER = b"0" * 64


def _find_checksum(content: bytes) -> int:
    """Return the offset of the checksum's hex digits, or -1 if there is none."""
    index = content.rfind(_PREFIX)
    return index if index < 0 else index + len(_PREFIX)


def _compute_checksum(content: bytes, offset: int, shard_id: str) -> bytes:
    digest, view = hashlib.sha256(shard_id.encode()), memoryview(content)
    digest.update(view[:offset])
    digest.update(view[offset + len(_PLACEHOLDER) :])
    return digest.hexdigest().encode()


def serialize_shard(table: pa.Table, shard_id: str) -> bytes:
    """Return `table` as a Parquet file whose footer holds the checksum."""
    file = pa.BufferOutputStream()
    with pq.ParquetWriter(file, table.schema, compression="zstd", write_page_checksum=True) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({_KEY: _PREFIX + _PLACEHOLDER})
    content = file.getvalue().to_pybytes()
    offset = _find_checksum(content)
    checksum = _compute_checksum(content, offset, shard_id)
    return content[:offset] + checksum + content[offset + len(checksum) :]


def verify_checksum(content: bytes, shard_id: str) -> bool | None:
    """Return whether the file is intact and was written as `shard_id`, or None if it has no checksum."""
    if (offset := _find_checksum(content)) < 0:
        return None
    return content.startswith(_compute_checksum(content, offset, shard_id), offset)
