"""Plane geometry. A point is a complex number, in CSS pixels, with y growing downwards."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from msgspec import Struct

CORNER = 18.0


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def corners(points: Collection[complex]) -> tuple[complex, complex]:
    """The top left and bottom right of the smallest rectangle around the points."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def segments_cross(a: complex, b: complex, c: complex, d: complex) -> bool:
    """Whether ab and cd cross. Segments that share an end don't."""
    one, other = (b - a).conjugate(), (d - c).conjugate()
    if (one * (c - a)).imag * (one * (d - a)).imag >= 0:
        return False
    return (other * (a - c)).imag * (other * (b - c)).imag < 0


class Box(Struct, frozen=True):
    """A node's outline: a rectangle with round corners, which at its smallest is a circle."""

    centre: complex
    size: complex

    def distance(self, point: complex) -> float:
        """How far outside the outline a point is. It is negative inside."""
        offset = point - self.centre
        across = abs(offset.real) - self.size.real / 2 + CORNER
        down = abs(offset.imag) - self.size.imag / 2 + CORNER
        return hypot(across if across > 0 else 0, down if down > 0 else 0) - CORNER

    def is_near(self, line: Sequence[complex], margin: float) -> bool:
        """Whether a line through these points comes within `margin` of the outline."""
        reach = abs(self.size) / 2 + margin
        for start, end in pairwise(line):
            length = abs(end - start)
            if abs(self.centre - start) > length + 2 * reach:
                continue
            direction = unit(end - start)
            seen = (self.centre - start) / direction
            if abs(seen.imag) > reach:
                continue
            along, last = max(0, seen.real - reach), min(length, seen.real + reach)
            while along <= last:
                room = self.distance(start + along * direction) - margin
                if room < 0:
                    return True
                along += max(room, 2)
        return False


class Curve(NamedTuple):
    """A cubic Bézier curve."""

    start: complex
    first: complex
    second: complex
    end: complex

    def at(self, t: float) -> complex:
        start, first, second, end = self
        s = 1 - t
        return s * s * (s * start + 3 * t * first) + t * t * (3 * s * second + t * end)

    def reversed(self) -> "Curve":
        return Curve(self.end, self.second, self.first, self.start)

    @property
    def straight(self) -> bool:
        start, first, second, end = self
        chord = unit(end - start)
        return abs(((first - start) / chord).imag) + abs(((second - start) / chord).imag) < 0.1

    def points(self, pieces: int = 8) -> list[complex]:
        return [self.start, self.end] if self.straight else [self.at(i / pieces) for i in range(pieces + 1)]

    def outside(self, box: Box, gap: float) -> "Curve":
        """What is left of a curve that starts in the box, from where it is `gap` away."""
        # No part of the curve moves faster than this, so no stride goes too far.
        speed = 3 * max(abs(end - start) for start, end in pairwise(self))
        t = 0.0
        while t < 1 and (short := gap - box.distance(self.at(t))) > 0.1:
            t += short / speed
        # De Casteljau's construction.
        middle = self.first + t * (self.second - self.first)
        late = self.second + t * (self.end - self.second)
        return Curve(self.at(t), middle + t * (late - middle), late, self.end)
