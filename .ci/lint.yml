# The linters need an environment of their own: beside environment.yml, clang-tools falls back to version 10.
name: cellglass-lint
channels:
  - conda-forge
dependencies:
  - clang-22=22.1
  - clang-format=22.1
  - clang-tools=22.1
  - ruff=0.16
  - mypy=2
  - numpy=2
  - python=3.11
  - nanobind=2.12
