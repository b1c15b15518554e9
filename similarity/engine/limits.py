"""The values that a constant of the model may take. A plain `float` may be any number of 0 or more."""

import math
from typing import Annotated, Any, NamedTuple

# Constants are multiplied with each other in float32, which overflows soon beyond this.
LARGEST = 10_000


class Limits(NamedTuple):
    lowest: float = 0
    highest: float = LARGEST


# A constant that something is divided by, or whose logarithm is taken.
Positive = Annotated[float, Limits(lowest=1e-6)]
Share = Annotated[float, Limits(highest=1)]
Exponent = Annotated[float, Limits(highest=4)]


def checked(name: str, declared_type: Any, value: float) -> float:
    """Return the value, as an `int` if the constant is one. Raises `ValueError` if the constant cannot take it."""
    if not math.isfinite(value) or value < 0:
        raise ValueError(f"{name} must be a number of 0 or more.")
    if declared_type is int:
        if value < 1 or value != int(value):
            raise ValueError(f"{name} must be a whole number of 1 or more.")
        value = int(value)
    (limits,) = getattr(declared_type, "__metadata__", [Limits()])
    if value < limits.lowest:
        raise ValueError(f"{name} must be at least {limits.lowest:f}.")
    if value > limits.highest:
        raise ValueError(f"{name} must be at most {limits.highest:,}.")
    return value
