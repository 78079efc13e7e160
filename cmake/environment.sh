# Creates conda-forge environments for the checkout. Sourced by scripts, which set $root.
# shellcheck shell=bash

micromamba_url=${CELLGLASS_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64}
micromamba_sha256=${CELLGLASS_MICROMAMBA_SHA256:-9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b}

say() { echo "== $*" >&2; }
fail() {
  echo "run: $*" >&2
  exit 1
}

is_plain() { [[ $1 != *[^a-zA-Z0-9_./+-]* ]]; }

# conda-forge's compiler cannot run from a path with a space, and it sees through links. So the environments of such a
# checkout go into the user's cache or, if that path is no better, into /var/tmp.
environments=$root/.env
if ! is_plain "$root"; then
  environments=${XDG_CACHE_HOME:-$HOME/.cache}/cellglass
  if ! is_plain "$environments"; then
    environments=/var/tmp/cellglass-$UID
    [[ -e $environments ]] || mkdir -m 700 "$environments"
    [[ -O $environments && ! -L $environments ]] || fail "$environments is not yours; set XDG_CACHE_HOME to a path with no spaces"
  fi
  checkout=$(sha256sum <<<"$root")
  environments+=/${checkout:0:12}
fi

fetch_micromamba() {
  local target=$1
  say "Fetching micromamba"
  if command -v curl >/dev/null; then
    curl --fail --location --progress-bar --output "$target.part" "$micromamba_url"
  else
    wget --output-document "$target.part" "$micromamba_url"
  fi || fail "could not download $micromamba_url; install micromamba, mamba or conda and run this again"
  if [[ $(sha256sum <"$target.part") != "$micromamba_sha256 "* ]]; then
    rm "$target.part"
    fail "the download from $micromamba_url does not have the expected checksum, and was deleted"
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

# ensure_environment PREFIX YAML: makes PREFIX hold the packages of YAML, unless it already does.
ensure_environment() {
  local prefix=$1 yaml=$2 manager packages
  mapfile -t packages < <(sed -n 's/^  - \(.*=.*\)$/\1/p' <<<"$yaml")
  # An environment holds absolute paths, so a checkout that has moved needs a new one.
  local wanted="$prefix ${packages[*]}"
  [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$wanted" ]] && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "Cellglass needs Linux on x86-64; this is $(uname -sm)"

  mkdir -p "$environments"
  manager=$(type -P micromamba || type -P mamba || type -P conda || true)
  if [[ -z $manager ]]; then
    manager=$environments/micromamba
    [[ -x $manager ]] || fetch_micromamba "$manager"
    export MAMBA_ROOT_PREFIX=$environments/cache
  fi
  say "Installing ${#packages[@]} packages and their dependencies into $prefix"
  rm -rf "$prefix"
  "$manager" create --yes --prefix "$prefix" --override-channels --channel conda-forge "${packages[@]}" >&2
  echo "$wanted" >"$prefix/.packages"
}
