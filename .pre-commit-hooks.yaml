- id: docalc
  name: docalc
  description: Check the do-calculus in causal-inference notes.
  language: python
  entry: docalc check
  # A change to one page, to a graph's file or to conf.py can break any other page.
  pass_filenames: false
  always_run: true
