project = "Sampler"
extensions = ["myst_parser", "sphinx_design", "sphinx_exercise", "sphinx-mathjax-offline", "sphinx_docalc"]
myst_enable_extensions = ["dollarmath"]
numfig = True
html_context = {"default_mode": "auto"}
version = "1"
copyright = "nobody"
