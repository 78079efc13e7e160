# The environment of the Python package. Sourced after environment.sh.
# shellcheck shell=bash

# A wheel suits only the Python that it was built for, or from 3.12 any later one. So it follows this machine's.
python_version=${CELLGLASS_PYTHON_VERSION:-$(python3 -c 'import sys; print("%d.%d" % max(min(sys.version_info[:2], (3, 12)), (3, 11)))' 2>/dev/null || echo 3.12)}
pythons=$environments/python-$python_version

set_up_python() {
  ensure_environment "$pythons" "$(<"$root/python/environment.yml")"$'\n'"  - python=$python_version"
  [[ -f $pythons/.complete ]] && return
  "$pythons/bin/python" -m pip install --quiet --root-user-action=ignore --no-deps 'vesin==0.7.*' >&2
  touch "$pythons/.complete"
}
