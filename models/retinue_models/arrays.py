"""NumPy's array, of any type."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
