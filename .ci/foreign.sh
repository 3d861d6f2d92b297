# shellcheck shell=bash
# For the stages that build Lua itself, and run it as another system would.
source "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

SOURCES=$PWD/.build/ci/sources

# Leaves apt's own set-up as it is.
fetch_source() {
  local state=$SOURCES/apt release header
  local options=(-o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state")
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  mkdir -p "$state/lists/partial" "$state/$1"
  apt-get indextargets --no-release-info --format "deb-src \$(REPO_URI) $release main" \
    "Release: $release" "Component: main" | sort -u >"$state/sources.list"
  quietly apt-get "${options[@]}" update
  (cd "$state" && quietly apt-get "${options[@]}" source --download-only "$1")
  tar -xf "$state/$1"_*.orig.tar.?z -C "$state/$1"
  header=$(find "$state/$1" -path '*/src/lua.h') # not every archive has a folder at its top
  mv -T "${header%/src/lua.h}" "$SOURCES/$1"
}

# need_source PACKAGE: unpacks Debian's source of a Lua into $SOURCES/PACKAGE.
need_source() {
  mkdir -p "$SOURCES"
  (
    flock 9
    [[ -f $SOURCES/$1/src/lua.h ]] || fetch_source "$1"
  ) 9>"$SOURCES/lock"
}

# build_lua PACKAGE COMPILER ARGUMENT...: compiles Lua's library, without its two programs.
build_lua() {
  local sources
  need_source "$1"
  mapfile -t sources < <(find "$SOURCES/$1/src" -name 'l*.c' ! -name lua.c ! -name luac.c)
  quietly "$2" -O1 "${sources[@]}" "${@:3}"
}

start_wine() {
  need_packages wine wine64
  # The overrides stop Wine from offering to download .NET and a browser, and from adding menus.
  export WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe=" WINEPREFIX
  WINEPREFIX=$(mktemp -d)
  trap 'wineserver --kill || true; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
  # Started here, or its services would hold the first test's output open.
  wineserver --persistent
  wine wineboot --init >/dev/null 2>&1
}

WEB_FLAGS=(-O1 -sALLOW_MEMORY_GROWTH -sNODERAWFS -sEXIT_RUNTIME)

need_web_tools() {
  need_packages emscripten nodejs
  need_source lua5.1
  (
    flock 9
    [[ -f $SOURCES/lua5.1/web.o ]] || build_lua lua5.1 emcc -r -o "$SOURCES/lua5.1/web.o"
  ) 9>"$SOURCES/web.lock" # build_lua takes the other
}

# link_for_web PROGRAM.js ARGUMENT...: with Lua 5.1, for Node.js.
link_for_web() {
  quietly emcc "${WEB_FLAGS[@]}" -I"$SOURCES/lua5.1/src" "${@:2}" "$SOURCES/lua5.1/web.o" -o "$1"
}
