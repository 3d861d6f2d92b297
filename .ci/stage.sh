# shellcheck shell=bash
# The start of every stage: stop at the first failure, and work from the checkout's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source .scripts/setup.sh

export CULL_REFERENCE_DATA=${CULL_REFERENCE_DATA:-$(realpath -m ../shared/data)}

# The core does not read Lua's headers, so ccache compiles it once for each set of flags.
need_packages ccache
export CMAKE_C_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

announce() {
  printf '\n== %s\n' "$*"
}

# configure FOLDER CMAKE_ARGUMENT...: for $LUA, with warnings as errors.
configure() {
  quietly cmake -S . -B "$1" -DLUA_INCLUDE_DIR="$(lua_include_dir)" -DCULL_WERROR=ON "${@:2}"
}

# compile FOLDER [CMAKE_ARGUMENT...]
compile() {
  quietly cmake --build "$1" --parallel "$JOBS" "${@:2}"
}

# once NAME COMMAND...: for work that stages share. It is done again when the code has changed.
once() {
  local stamp=.build/ci/once/$1 state
  mkdir -p .build/ci/once
  state=$(git ls-files -co --exclude-standard src lua spec CMakeLists.txt | xargs cat 2>/dev/null | cksum || true)
  (
    flock 9
    [[ $(cat "$stamp" 2>/dev/null) != "$state" ]] || exit 0
    "${@:2}"
    echo "$state" >"$stamp"
  ) 9>"$stamp.lock"
}
