"""Reading what authors write, and printing it back.

Each kind of body has a folder, whose way in is `reading`. Formulas, derivations and claims all start
from the tokens of `text`. Names of nodes, and separations, are read alike wherever they stand.
"""
