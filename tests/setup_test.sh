#!/usr/bin/env bash
# With no conda on the PATH, set-up fetches micromamba and refuses a download with the wrong checksum.
# A checkout whose path has a space keeps its environment in the cache.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")/.." && pwd)
root=$(mktemp -d /tmp/cellglass-setup-XXXXXX)
trap 'rm -rf "$root"' EXIT

mkdir "$root/path"
for tool in bash chmod curl mkdir mv rm sed sha256sum uname; do ln -s "$(type -P "$tool")" "$root/path/"; done
# shellcheck disable=SC2016
echo '#!/usr/bin/env bash
mkdir -p "$4" && echo "$@" >>"$4/../calls"' >"$root/release"

set_up() {
  PATH=$root/path XDG_CACHE_HOME=$root/cache CELLGLASS_MICROMAMBA_URL=file://$root/release root=$root${2:-} \
    CELLGLASS_MICROMAMBA_SHA256=$1 \
    bash -ec 'source "$0/cmake/environment.sh"; ensure_environment "$environments/tools" "$(<"$0/environment.yml")"' "$source_dir"
}

if set_up 0000 2>"$root/log"; then exit 1; fi
grep -q "expected checksum" "$root/log"
[[ ! -e $root/.env/micromamba && ! -e $root/.env/calls ]]

checksum=$(sha256sum <"$root/release" | cut -d' ' -f1)
set_up "$checksum"
set_up "$checksum"
[[ $(wc -l <"$root/.env/calls") == 1 ]]
grep -q -- "--channel conda-forge .*imgui=1.92.3" "$root/.env/calls"

set_up "$checksum" "/my checkout"
set_up "$checksum" "/your checkout"
[[ $(cat "$root"/cache/cellglass/*/calls | grep -c -- "--prefix $root/cache/cellglass/[0-9a-f]*/tools ") == 2 ]]
