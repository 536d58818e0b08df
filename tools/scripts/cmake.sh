# shellcheck shell=bash
# How tools/dev and .ci/run configure a build. Sourced from the project's root.

# With these, clones in different places share one cache.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD} CCACHE_NOHASHDIR=1

cores() { getconf _NPROCESSORS_ONLN; }

# configure DIRECTORY [CMAKE OPTION...]
# The standard library's headers take most of a small file's time, so a unity build is several times quicker.
configure() {
  local directory=$1 output options=(-DSTANCE_TEST_OPTIONS=-O0 -DSTANCE_COLD_OPTIONS=-O1)
  shift
  if [[ ! -f $directory/CMakeCache.txt ]]; then
    options+=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=12)
    if command -v ccache >/dev/null; then
      options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
    fi
  fi
  if ! output=$(cmake -S . -B "$directory" "${options[@]}" "$@" 2>&1); then
    echo "$output" >&2
    return 1
  fi
}

# compile DIRECTORY TARGET...
compile() { cmake --build "$1" --parallel "$(cores)" --target "${@:2}"; }

# run_tests DIRECTORY [CTEST OPTION...]
run_tests() { ctest --test-dir "$1" --parallel "$(cores)" --output-on-failure --no-tests=error "${@:2}"; }

# A sanitizer of clang 14 cannot find room for its shadow memory where the kernel randomizes 32 bits of an address.
with_fixed_addresses() {
  if setarch -R true 2>/dev/null; then
    setarch -R "$@"
  else
    "$@"
  fi
}
