"""Names for the arrays that pictures and geometry are made of."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

#: Any numeric array. OpenCV's signatures do not keep the element type, so a narrower alias would need a cast a call.
Array: TypeAlias = NDArray[Any]
#: Height x width x 3 bytes, in OpenCV's order: blue, green, red.
Picture: TypeAlias = NDArray[Any]
#: x and y, in pixels unless the name says otherwise.
Point: TypeAlias = tuple[float, float]
