"""Names and descriptions of the columns of an observation."""

from collections.abc import Mapping
from typing import get_args

from flyer_env.jit import Record


class FeatureColumns:
    """A record of float32 fields as named columns. A list field has a column for each of its names in `lists`."""

    def __init__(self, record: type[Record], lists: Mapping[str, tuple[str, ...]]) -> None:
        self.record = record
        self.meanings: dict[str, str] = {}
        names: list[str] = []
        for field, hint in record.hints.items():
            columns = [field]
            if record.dtype[field].shape:
                columns = [f"{field}_{item.replace(' ', '_')}" for item in lists[field]]
            names += columns
            self.meanings[f"{field}_*" if len(columns) > 1 else field] = get_args(hint)[-1]
        self.names = tuple(names)
        assert 4 * len(names) == record.dtype.itemsize
