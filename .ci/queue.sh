# shellcheck shell=bash
# Runs stages side by side, one for each processor. The stage NAME:ARGUMENT is `.ci/NAME ARGUMENT`.
source "$(dirname "${BASH_SOURCE[0]}")/stage.sh"

logs=.build/ci/logs

# With --resume, a stage that passed last time is not run again, even if the code has changed.
resume=false
if [[ ${1:-} == --resume ]]; then
  resume=true
  shift
fi

# Leaves NAME.log, and NAME.passed if it did.
run_stage() {
  local command verdict=passed TIMEFORMAT='%0R %0U %0S' wall user system
  IFS=: read -ra command <<<"$1"
  if { time ".ci/${command[0]}" "${command[@]:1}" </dev/null >"$logs/$1.log" 2>&1; } \
    2>"$logs/$1.time"; then
    touch "$logs/$1.passed"
  else
    verdict=FAILED
  fi
  read -r wall user system <"$logs/$1.time"
  printf '%-6s  %-26s %4d s, %4d s of processor time  %s\n' $verdict "$1" "$wall" \
    $((user + system)) "$(grep -ao '^[0-9]* success.* pending' "$logs/$1.log" | tail -n 1)"
}

# run_stages STAGE...: runs them all, whatever fails. List the longest first.
run_stages() {
  local stage failed=()
  mkdir -p $logs
  for stage in "$@"; do
    $resume || rm -f "$logs/$stage.passed"
    [[ ! -f $logs/$stage.passed ]] || echo "passed  $stage, in an earlier run"
  done
  echo "Each stage's output goes to $logs/."
  for stage in "$@"; do
    [[ ! -f $logs/$stage.passed ]] || continue
    (($(jobs -pr | wc -l) < JOBS)) || wait -n || true
    run_stage "$stage" &
  done
  wait

  for stage in "$@"; do
    [[ ! -f $logs/$stage.passed ]] || continue
    failed+=("$stage")
    announce "The end of $logs/$stage.log"
    tail -n 80 "$logs/$stage.log"
  done
  ((${#failed[@]} == 0)) || fail "" "Failed: ${failed[*]}"
  echo "All $# stages passed in $SECONDS s."
}
