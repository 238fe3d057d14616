"""How much one record may hold, and decompression that cannot run away."""

import zlib
from collections.abc import Iterator
from typing import IO

from ..errors import CorefnerError

LONGEST_RECORD = 20_000_000  # characters, with all of its fields
DEEPEST_NESTING = 100
# Prose shrinks to a third, and no data to less than a thousandth.
LARGEST_EXPANSION = 400
BLOCK = 1 << 14

TOO_LONG = f"this record has over {LONGEST_RECORD:,} characters, which is the limit; split it"
TOO_DEEP = f"this record is nested too deeply; the limit is {DEEPEST_NESTING} levels"
TOO_DENSE = f"this file expands more than {LARGEST_EXPANSION} times, which is the limit"


def inflate(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """The pieces of gzip or zlib data, which may be several files joined."""
    inflater = None
    while block := stream.read(BLOCK):
        room = BLOCK * LARGEST_EXPANSION
        while block := block if inflater else block.lstrip(b"\0"):
            inflater = inflater or zlib.decompressobj(zlib.MAX_WBITS | 32)
            piece = inflater.decompress(block, room)
            if (room := room - len(piece)) <= 0:
                raise CorefnerError(f"{name}: {TOO_DENSE}; if it is sound, unpack it first")
            yield piece
            block = inflater.unused_data
            inflater = None if inflater.eof else inflater
    if inflater:
        raise zlib.error("cut short")
