# shellcheck shell=bash
# `tools/dev fuzz`. Sourced from the project's root.

# longest_input TARGET, in bytes
longest_input() {
  case $1 in
    recording) echo 20000 ;;
    save) echo 8192 ;;
    run) echo 4096 ;;
    lsp) echo 2048 ;;
    *) echo 1024 ;;
  esac
}

# seed_corpus TARGET FOLDER
seed_corpus() {
  local file text count=0
  mkdir -p "$2"
  if [[ $1 == c_api ]]; then
    return # Any bytes are a run of calls.
  fi
  if [[ $1 == lsp ]]; then
    for file in tools/fuzz/lsp_seeds/*; do
      tr '\f' '\0' <"$file" >"$2/${file##*/}" # With form feeds for its NULs, a seed is a text file.
    done
  fi
  if [[ $1 == save || $1 == recording ]]; then
    cp tests/live/fixtures/*."${1/recording/replay}" "$2"
    return
  fi
  if [[ $1 == expression ]]; then
    # The first character says how the rest is used: see expression.cpp.
    for text in "=i += round(f * c) % k" "=turn(b ? 'up' : pose, s)" "=speed /= tiny" "=r = sender.as(m)" \
      "?r.in(on) && !was(off) || other != none && near(event.n)" "clamp(r.c, -1, 1e3)} {min(i, 2, count(m))" \
      "=ps[i - 2].x += gap(rotate(spot, pi / k))" "=xs += slice(over(1), 1) + marks" "=put(tab['down'].ns, -p * t)" \
      "=s = text('{f:.2f} {i:03} it''s {around(p)}')" "=poses = [b ? 'up' : w.id for w in tab]" "=marks[0] = sum(xs)" \
      "?first([e for e in entities(m) if e.near(2) sort_by r.gap(e.p)], none) == last(rs, self)" \
      "*x in xs;let ys = remove_at(xs, 0);put(ys + [x], approach(p, spot, t));t += x" \
      "cross(q, vec3(1, f, sin(i)))} {any([contains(xs, x) for x in range(k)])} {max(xs)"; do
      count=$((count + 1))
      printf '%s' "$text" >"$2/seed-$count"
    done
    return
  fi
  while read -r file; do
    cp "$file" "$2/seed-$((count += 1))"
  done < <(find definitions tests -name '*.json' -size "-$(longest_input "$1")c" | sort)
  printf '%s\0%s' '{"regions": [{"name": "r", "include": "part.json", "params": {"p": "on", "t": 0.5}}]}' \
    '{"initial": "@p", "states": {"@p": {"transitions": [{"after": "@t", "to": "r.@p"}]}}}' >"$2/seed-include"
  printf '%s\0%s' '{"tables": {"t": {"columns": {"n": "int"}, "rows": "part.json"}}, "invariants": ["t[0].n > 0"]}' \
    '[{"n": 1}]' >"$2/seed-rows"
  # shellcheck disable=SC2016  # The dollar is the format's.
  printf '%s\0%s' '{"extends": ["part.json"], "sequence": {"a": {"enter": ["$inherited", "time_scale = 3"]}}}' \
    '{"loop": true, "sequence": [{"name": "a", "enter": {"log": "{dt}"}, "wait": 0.2}]}' >"$2/seed-patch"
}

# run_fuzzer SECONDS TARGET. It prints only at its end, so that several can run side by side.
run_fuzzer() {
  local log=build-fuzz/$2.log
  # An input may take the engine's whole limit of work, which is slow under the sanitizers.
  # With as many edges as these inputs cover, the entropic schedule of clang 14 takes most of the time for itself.
  if with_fixed_addresses "build-fuzz/bin/fuzz_$2" "build-fuzz/corpus/$2" -dict=tools/fuzz/words.dict \
    -max_total_time="$1" -max_len="$(longest_input "$2")" -timeout=120 -entropic=0 \
    -artifact_prefix="build-fuzz/$2-" -print_funcs=0 >"$log" 2>&1; then
    awk -v target="$2" '$2 == "DONE" { edges = $4 }
      $1 == "Done" { printf "%-10s  no finding in %d inputs and %d s, with %d edges covered\n", target, $2, $5, edges }' "$log"
  else
    printf '%-10s  FAILED. The end of %s:\n%s\n' "$2" "$log" \
      "$(grep -avE '^(#[0-9]+\s|INFO:|Base64:)' "$log" | tail -n 150 | cut -c 1-200)"
    return 1
  fi
}

# job_fuzz [SECONDS] [TARGET]
job_fuzz() {
  local seconds=${1:-60} targets=(bytes expression run save recording c_api lsp) target
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || wrong_call
  if (($# > 1)); then
    [[ " ${targets[*]} " == *" $2 "* ]] || wrong_call
    targets=("$2")
  fi
  need build clang
  need sanitize
  configure build-fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Fuzz -DSTANCE_BUILD_FUZZERS=ON \
    -DSTANCE_BUILD_TESTS=OFF -DSTANCE_BUILD_CLI=OFF -DSTANCE_BUILD_INSPECTOR=OFF -DSTANCE_INSTALL=OFF \
    "-DCMAKE_CXX_FLAGS=-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS"
  compile build-fuzz "${targets[@]/#/fuzz_}"
  for target in "${targets[@]}"; do
    seed_corpus "$target" "build-fuzz/corpus/$target"
  done
  echo "Fuzzing for $seconds s each, up to $(cores) at a time. Logs and inputs that fail are kept in build-fuzz."
  export -f run_fuzzer longest_input with_fixed_addresses
  printf '%s\n' "${targets[@]}" | xargs -n 1 -P "$(cores)" bash -c 'run_fuzzer "$@"' fuzz "$seconds" || exit 1
}
