# What builds and tests the Python package. cmake/python.sh adds Python itself, and vesin from PyPI.
name: cellglass-python
channels:
  - conda-forge
dependencies:
  # build
  - pip=26
  - nanobind=2.12
  - scikit-build-core=1
  - auditwheel=6
  - patchelf=0
  - numpy=2
  # tests, and the libraries that they compare with
  - pytest=9
  - ase=3
  - scipy=1
