# shellcheck shell=bash
# The start of every stage: stop at the first failure, and work from the checkout's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source .scripts/setup.sh

announce() {
  printf '\n== %s\n' "$*"
}

# need_conda_packages PREFIX PACKAGE...: for the programs that Debian 12 lacks.
need_conda_packages() {
  local prefix=$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
  has_command micromamba || fail "Install micromamba first: it brings $* from conda-forge."
  echo "Installing from conda-forge into $prefix: $*" >&2
  quietly micromamba create --yes --prefix "$PWD/$prefix" -c conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}
