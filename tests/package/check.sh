#!/usr/bin/env bash
# usage: tests/package/check.sh BUILD
# Builds the project in consumer/ in three ways, and runs a machine in each. BUILD is a finished build, to install.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
finished=$(cd "$1" && pwd)
work=$finished/package
game=$work/game
export CCACHE_BASEDIR=$work

fail() {
  echo "$*" >&2
  exit 1
}

# consume WAY [CMAKE OPTION...]
consume() {
  local launcher
  launcher=$(command -v ccache || true)
  echo "-- $1"
  cmake -S tests/package/consumer -B "$game" -G Ninja --log-level=WARNING -DWAY="$1" -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 -DCMAKE_CXX_COMPILER_LAUNCHER="$launcher" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
  cmake --build "$game" --parallel "$(getconf _NPROCESSORS_ONLN)"
  [[ $("$game/game" tests/package/consumer/door.json) == "open after 1 creak" ]] || fail "$1: the door did not open"

  grep '"command".*game\.dir' "$game/compile_commands.json" >"$work/commands"
  if grep -E -e ' -W| -ffp-contract' "$work/commands"; then
    fail "$1: the game inherits our flags"
  fi
  if grep -E '"file".*/stance-(src|build)/(tests|tools|samples)/' "$game/compile_commands.json"; then
    fail "$1: the game builds more than the engine"
  fi
  if [[ -n $(cmake --install "$game" --prefix "$work/unwanted" | grep -F Installing || true) ]]; then
    fail "$1: installing the game installs Stance"
  fi
}

rm -rf "$work"
mkdir -p "$work/origin"

# Moved after installing, since a package must not know where it is.
cmake --install "$finished" --prefix "$work/first place" >/dev/null
mv "$work/first place" "$work/prefix"
"$work/prefix/bin/stance" test "$work/prefix/share/stance/definitions"
consume find_package -DCMAKE_PREFIX_PATH="$work/prefix"
"$game/game_command" lint tests/package/consumer/door.json

# The files as they are now, committed or not.
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -cf - -T - | tar -xf - -C "$work/origin"
git -C "$work/origin" init -q -b main
git -C "$work/origin" add .
git -C "$work/origin" -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit -qm Snapshot

# Both ways have the source and the objects in the same places, so the second finds all of the first's in ccache.
rm -rf "$game"
git clone -q "$work/origin" "$game/_deps/stance-src"
consume add_subdirectory -DSTANCE_FROM="$game/_deps/stance-src"
rm -rf "$game"
consume FetchContent -DSTANCE_FROM="file://$work/origin"
