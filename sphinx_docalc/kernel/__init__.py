"""The small part that decides what is true. Everything else only proposes.

Start at `proof.replay`, which checks each of a proof's `moves` between two lines (`formula`):

- a rewrite in place, by `rules`, by `criteria`, or by a lemma or assumption after `substitution`.
  `separation` decides their conditions;
- an `equality` of normal forms. `forms` is the arithmetic, `normal_form` adds the laws of
  probability, `factorisation` the graph, and `levels` a variable's declared values.

`meaning` refuses what has no meaning on the graph, and `hedge` checks that an effect isn't identifiable.
"""
