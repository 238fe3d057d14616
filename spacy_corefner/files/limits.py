"""How much one record or one packed file may hold."""

LONGEST_RECORD = 20_000_000  # characters, with all of its fields
DEEPEST_NESTING = 100
# Prose shrinks to a third, and no data to less than a thousandth.
LARGEST_EXPANSION = 400

TOO_LONG = f"this record has over {LONGEST_RECORD:,} characters, which is the limit; split it"
TOO_DEEP = f"this record is nested too deeply; the limit is {DEEPEST_NESTING} levels"
TOO_DENSE = f"this file expands more than {LARGEST_EXPANSION} times, which is the limit"


def largest_unpacked(packed: int) -> int:
    """The most bytes that so many may unpack to. About 6 MB are always allowed."""
    return LARGEST_EXPANSION * max(packed, 1 << 14)
