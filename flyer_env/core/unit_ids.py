"""Unit ids and bitsets of them. An id is 32 × the unit's side + its slot in the army list, and never changes."""

from flyer_env.jit import i64, inlined

from .limits import MAX_ARMY

_SIDE_MASK = 2**MAX_ARMY - 1


@inlined
def get_side_mask(side: int) -> int:
    """Return the bitset of all the ids of `side`."""
    return i64(_SIDE_MASK) << (MAX_ARMY * side)


@inlined
def get_side(unit_id: int) -> int:
    """Return the side of `unit_id`."""
    return unit_id >> 5


@inlined
def get_slot(unit_id: int) -> int:
    """Return the index of `unit_id` in its army list."""
    return unit_id & (MAX_ARMY - 1)


@inlined
def get_unit_id(side: int, slot: int) -> int:
    """Return the id of the unit at index `slot` of `side`'s army list."""
    return MAX_ARMY * side + slot


@inlined
def get_enemy_mask(unit_id: int) -> int:
    """Return the bitset of all the ids of the side opposed to `unit_id`."""
    return ~get_side_mask(get_side(unit_id))
