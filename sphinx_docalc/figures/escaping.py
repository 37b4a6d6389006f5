"""An author's words as text in HTML and SVG."""

import re
from functools import lru_cache
from html import escape

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_STARTS_MATHS = re.compile(r"[\\$]")


def printable(text: str) -> str:
    """Without control characters, which neither XML nor TeX accepts."""
    return _NOT_IN_XML.sub(" ", text)


def as_attribute(text: str) -> str:
    return escape(printable(text))


@lru_cache(maxsize=4096)
def as_text(text: str, element: str = "span") -> str:
    """MathJax looks for maths in all text, but never across the end of an element."""
    return _STARTS_MATHS.sub(rf"<{element}>\g<0></{element}>", as_attribute(text))
