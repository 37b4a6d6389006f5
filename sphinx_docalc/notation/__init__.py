"""Reading what authors write, and printing it back.

A derivation passes through these modules, in this order:

1. `tokens`, `macros` and `typesetting` leave the signs that a reader would see.
2. `rows` joins lines into rows, and `pieces` splits each into maths and remarks, as `prose` tells them apart.
3. `outline` gives each piece to a step of a chain.
4. `grammar` and `scopes` read the formulas, and `reasons` reads the remarks.

Graphs start in `graph_text`, models in `model_text`, claims in `claim_text` and families in `family_text`.
"""
