# shellcheck shell=bash
# Set-up shared by the checkout's commands. Source it from the checkout's root.
#
#   LUA          the interpreter: lua5.4 (default), luajit, or the path of another
#   BUILD_DIR    where to build (default: a folder of .build/ named after the interpreter)
#   CMAKE_FLAGS  further arguments for CMake, separated by spaces
#   JOBS         how many compilers or stages run at once (default: one for each processor)

export LUA="${LUA:-lua5.4}"
JOBS="${JOBS:-$(getconf _NPROCESSORS_ONLN)}"

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

has_command() {
  command -v "$1" >/dev/null
}

has_apt() {
  has_command apt-get && has_command dpkg-query
}

# Prints the interpreter's family and version as its header folder is named: lua5.4, luajit-2.1.
lua_name() {
  "$LUA" -e 'print(jit and "luajit-" .. jit.version:match "%d+%.%d+" or "lua" .. _VERSION:sub(5))'
}

# Prints the folder of the interpreter's headers, which are installed under the same prefix.
lua_include_dir() {
  local include name folder
  include="$(dirname "$(command -v "$LUA")")/../include"
  name="$(lua_name)"
  for folder in "$include/$name" "/usr/include/$name" "$include"; do
    if [[ -f $folder/lua.h ]]; then
      (cd -P "$folder" && pwd)
      return
    fi
  done
  return 1
}

# Whether what a Debian package provides is here. Other systems are asked for the thing itself.
has_package() {
  if has_apt; then
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
    return
  fi
  case $1 in
  gcc | libc6-dev) has_command "${CC:-cc}" ;;
  g++) has_command "${CXX:-c++}" ;;
  liblua*-dev) lua_include_dir ;;
  libcglm-dev) "${CC:-cc}" -E -include cglm/version.h - </dev/null ;;
  libbullet-dev) pkg-config --exists bullet ;;
  lua-*) "$LUA" -e "require '${1#lua-}'" ;;
  *) has_command "$1" ;;
  esac >/dev/null 2>&1
}

apt_install() {
  # The lock makes commands that run side by side take turns.
  local apt=(flock /var/lib/apt env DEBIAN_FRONTEND=noninteractive apt-get -qq
    -o DPkg::Lock::Timeout=600)
  if ((EUID != 0)); then
    has_command sudo || fail "There is no sudo here. As root, run: apt-get install $*"
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable source fails the update, though the packages may come from another.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null || fail "Could not install: $*"
}

# need_packages PACKAGE...: installs those of these Debian packages that are missing.
need_packages() {
  local package missing=()
  for package in "$@"; do
    has_package "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  has_apt || fail "Install these first (the names are Debian's): ${missing[*]}"
  echo "Installing with apt-get: ${missing[*]}" >&2
  apt_install "${missing[@]}"
}

# need_build_packages [PACKAGE...]: what a build for $LUA needs, and these too, in one step.
need_build_packages() {
  local packages=(gcc libc6-dev make cmake libcglm-dev)
  case $LUA in
  lua5.1) packages+=(lua5.1 liblua5.1-0-dev) ;;
  lua5.[234]) packages+=("$LUA" "lib$LUA-dev") ;;
  luajit) packages+=(luajit libluajit-5.1-dev) ;;
  *) has_command "$LUA" || fail "LUA=$LUA is not a program: use lua5.4, luajit or a path." ;;
  esac
  need_packages "${packages[@]}" "$@"
}

# need_tools_packages [PACKAGE...]: the same, with what lua/tools needs.
need_tools_packages() {
  case $LUA in *jit* | *5.[12]) set -- lua-compat53 "$@" ;; esac
  need_build_packages lua-argparse lua-dkjson lua-socket "$@"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output="$("$@" 2>&1)" || fail "$output"
}

# need_conda_packages NAME PACKAGE...: puts programs that Debian 12 lacks on the PATH.
need_conda_packages() {
  local prefix=$PWD/.build/conda/$1
  shift
  PATH=$prefix/bin:$PATH
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
  has_command micromamba || fail "Install micromamba first: it brings $* from conda-forge."
  echo "Installing from conda-forge into ${prefix#"$PWD"/}: $*" >&2
  quietly micromamba create --yes --prefix "$prefix" -c conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}

# The `busted` command would pick an interpreter of its own.
run_busted() {
  "$LUA" - "$@" <<<'require "busted.runner" { standalone = false }'
}

# build_module [CMAKE_ARGUMENT...]: builds for $LUA, and lets it find the module and the checkout.
build_module() {
  local headers flags
  need_build_packages
  headers="$(lua_include_dir)" || fail "Cannot find lua.h for $LUA: install its headers."
  read -ra flags <<<"-DCMAKE_BUILD_TYPE=Release ${CMAKE_FLAGS:-}"
  BUILD_DIR="${BUILD_DIR:-.build/$(lua_name)}"
  [[ $BUILD_DIR == /* ]] || BUILD_DIR="$PWD/$BUILD_DIR"
  export BUILD_DIR
  [[ -f $BUILD_DIR/cull/core.so ]] || echo "Building in ${BUILD_DIR#"$PWD"/}" >&2
  quietly cmake -S . -B "$BUILD_DIR" -DLUA_INCLUDE_DIR="$headers" "${flags[@]}" "$@"
  quietly cmake --build "$BUILD_DIR" --parallel "$JOBS"
  export LUA_PATH="$PWD/lua/?.lua;$PWD/lua/?/init.lua;$PWD/lua/tools/?.lua;$PWD/?.lua;${LUA_PATH:-;}"
  export LUA_CPATH="$BUILD_DIR/?.so;${LUA_CPATH:-;}"
}
