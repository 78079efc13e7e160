# The linters need an environment of their own: beside environment.yml, clang-tools falls back to version 10.
name: cellglass-lint
channels:
  - conda-forge
dependencies:
  - clang-22=22.1
  - clang-format=22.1
  - clang-tools=22.1
