# What builds, tests and checks the Python package. cmake/python.sh adds Python itself, and vesin from PyPI.
name: cellglass-python
channels:
  - conda-forge
dependencies:
  # build
  - pip=*
  - nanobind=2
  - scikit-build-core=*
  - auditwheel=6
  - numpy=2
  # tests, and the libraries that they compare with
  - pytest=9
  - ase=3
  - scipy=1
  # lint
  - ruff=*
  - mypy=*
