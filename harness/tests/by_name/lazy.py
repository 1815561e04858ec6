"""From Python 3.14 an annotation may name what only a type checker imports."""

from typing import TYPE_CHECKING

from traps import Exact

if TYPE_CHECKING:
    from decimal import Decimal


class Lazy(Exact):
    def __init__(self, capacity: int, error_rate: Decimal):
        super().__init__(capacity)
