"""Rows into chains of steps.

`pieces` splits each row into maths and remarks, as `prose` tells them apart. `outline` gives each piece
to a step, and `reasons` reads the remarks.
"""
