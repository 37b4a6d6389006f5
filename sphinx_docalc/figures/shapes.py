"""Plane geometry. A point is a complex number, in CSS pixels, with y growing downwards."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from msgspec import Struct

CORNER = 18.0
# What each control point of a curve gives to nine evenly spaced points on it.
_WEIGHTS = [((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3) for t in (n / 8 for n in range(9))]


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def corners(points: Collection[complex]) -> tuple[complex, complex]:
    """The top left and bottom right of the smallest rectangle around the points."""
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def crosses(line: Sequence[complex], start: complex, end: complex) -> bool:
    """Whether a line through these points crosses a segment. Sharing an end is no crossing."""
    turn = (end - start).conjugate()
    sides = [(turn * (point - start)).imag for point in line]
    for at in range(1, len(line)):
        if sides[at - 1] * sides[at] < 0:
            back = (line[at] - line[at - 1]).conjugate()
            if (back * (start - line[at - 1])).imag * (back * (end - line[at - 1])).imag < 0:
                return True
    return False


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

    def points(self) -> list[complex]:
        start, first, second, end = self
        if self.straight:
            return [start, end]
        return [a * start + b * first + c * second + d * end for a, b, c, d in _WEIGHTS]

    def outside(self, box: Box, gap: float) -> "Curve":
        """What is left of a curve that starts in the box, from where it is `gap` away."""
        # No part of the curve moves faster than this, so no stride goes too far.
        point, first, second, end = self
        speed = 3 * max(abs(first - point), abs(second - first), abs(end - second))
        t = 0.0
        while t < 1 and (short := gap - box.distance(point)) > 0.1:
            t += short / speed
            point = self.at(t)
        # De Casteljau's construction.
        middle, late = first + t * (second - first), second + t * (end - second)
        return Curve(point, middle + t * (late - middle), late, end)
