#!/usr/bin/env bash
# Records a GPU's side of the kernel lab's evidence; docs/lab-evidence.md says how to use it.
# Usage: record.sh EXPORTED_FOLDER RESULTS_FOLDER [answers] [verdicts] [counters]
set -euo pipefail
tools=$(dirname "$(realpath "$0")")
results=$(realpath "$2")
cd "$1"
shift 2
nvcc -o launch "$tools/launch.cu" -lcuda

answers() { cat sound-*.launches | timeout 60 ./launch; }

# A line for each fault: the tool, and the source lines that it blames.
verdicts() {
  local launch kernel tool lines
  while read -r launch; do
    read -r _ kernel tool _ <<<"$launch"
    [[ $tool != none ]] || continue
    timeout 30 compute-sanitizer --tool "$tool" --show-backtrace device ./launch <<<"$launch" >"$kernel.log" 2>&1 || true
    grep -q SUMMARY "$kernel.log" || { echo "$tool gave no verdict on $kernel" >&2 && return 1; }
    lines=$(sed -n "s/.* $kernel(.*\.cu:\([0-9]*\).*/\1/p" "$kernel.log" | sort -nu | xargs)
    echo "$kernel $tool ${lines:-silent}"
  done <faults.launches
}

# A line for each pattern, with the counters in the order of engine/lab/costs.hpp.
counters() {
  local metrics=(l1tex__t_{requests,sectors}_pipe_lsu_mem_global_op_ld.sum
    l1tex__t_{requests,sectors}_pipe_lsu_mem_global_op_st.sum
    smsp__inst_executed_op_shared_ld_pred_on_any.sum l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum
    smsp__inst_executed_op_shared_st_pred_on_any.sum l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum)
  local kernel metric
  timeout 120 ncu --clock-control none --csv --log-file counters.csv \
    --metrics "$(IFS=, && echo "${metrics[*]}")" ./launch <patterns.launches >/dev/null
  while read -r _ kernel _; do
    for metric in "${metrics[@]}"; do
      grep "\"$kernel(.*\"$metric\"" counters.csv | awk -F'"' '{ gsub(",", "", $(NF - 1)); print $(NF - 1) }'
    done | xargs echo "$kernel"
  done <patterns.launches
}

for part in "$@"; do "$part" >"$results/$part.txt"; done
