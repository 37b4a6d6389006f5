"""Pieces of notes for the tests of the extension and the command."""

CONFOUNDED = "Z -> X -> Y; Z -> Y"
MEDIATED = "X -> Z -> Y; X -> Y"
# Each holds in CONFOUNDED and is false in MEDIATED.
ADJUSTMENT = "P(y | do(x)) = sum_z P(y | x, z) P(z)"
BACK_DOOR = "backdoor(X, Y | Z)"
# False in both.
WRONG = "Y _||_ X"


def fence(head, body="", ticks=3):
    """A MyST directive: `fence("{do:graph} name", "X -> Y")`."""
    return f"{'`' * ticks}{head}\n{body}\n{'`' * ticks}\n"


def markdown(*parts, title="Page"):
    return "\n".join([f"# {title}\n", *parts])


def graph(body=CONFOUNDED, name="g"):
    return fence(f"{{do:graph}} {name}", body)


def claim(body):
    return fence("{do:claim}", body)


def derivation(body=ADJUSTMENT, name=""):
    return fence(f"{{do:derivation}} {name}", body)


def use(name="g"):
    return fence(f"{{do:use}} {name}")


RST_START = f"Page\n====\n\n.. do:graph:: g\n\n   {CONFOUNDED}\n\nText.\n\n"
