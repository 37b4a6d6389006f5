"""The `docalc` command."""


class WrongCall(Exception):
    """The command can't do what it was asked. The exit status is 2."""
