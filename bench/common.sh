# shellcheck shell=bash
# What the scripts here share. They need jq, GNU time and a build with -DHOPMARK_BENCH=ON, and
# nothing else running. LIBRARY names the library, and KEEP a folder in which to leave the results.
set -euo pipefail

build=$(cd "$(dirname "${BASH_SOURCE[0]}")/../build" && pwd)
library=${LIBRARY:-mpich}
# shellcheck disable=SC2034 # for the scripts that start ranks themselves
launcher=$(sed -n 2p "$build/libexec/hopmark/$library/hopmark-mpi.launcher")
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 PATH=$build/bin:$PATH

if [[ -n ${KEEP:-} ]]; then
  mkdir -p "$KEEP" && cd "$KEEP"
else
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
fi

# Runs hopmark for its JSON. A finding or a doubt is a result here, not an error.
as_json() {
  hopmark "$@" --format json 2>notes || (($? == 1 || $? == 3)) || { cat notes >&2 && return 2; }
}

# sweep FILE [OPTION...]
sweep() {
  as_json run p2p.pingpong --mpi "$library" --sizes "${swept:-1:4M}" --force -o "$@"
}

# Prints the seconds and the most kilobytes of memory that a command takes.
cost_of() {
  env time --quiet --format '%e %M' --output cost "$@" >/dev/null 2>notes || (($? == 1))
  cat cost
}

# Reads JSON values into an array and applies a jq program, which may use these functions.
summarize() {
  jq --raw-output --slurp '
    def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;
    def rounded: . * 1000 | round / 1000;
    def with_interval: sort | (length / 2 - 0.98 * (length | sqrt) | floor | [., 0] | max) as $k
      | "\(median | rounded) (95%: \(.[$k] | rounded) to \(.[-1 - $k] | rounded))";
    def percent_wide: 100 * (.high / .ratio - 1);
    def has_verdict: .verdict == "slower" or .verdict == "faster";
  '"$1"
}

# generate CASES SEED LAUNCHES [CURVES]: prints a results file, with three visits to a launch.
generate() {
  awk -v cases="$1" -v seed="$2" -v launches="$3" -v curves="${4:-1}" 'BEGIN {
    srand(seed)
    print "{\"type\":\"run\",\"format\":1,\"hopmark\":\"\",\"started\":\"\",\"command\":[],\"seed\":1,\"oversubscribe\":false,\"may_stop_early\":false}"
    print "{\"type\":\"setup\",\"id\":0,\"variant\":0,\"api\":\"mpi\",\"library\":\"\",\"launcher\":[],\"environment\":{}}"
    for (c = 0; c < cases; c++)
      printf "{\"type\":\"case\",\"id\":%d,\"benchmark\":\"p2p.pingpong\",\"axes\":{\"size\":%d,\"mode\":\"standard\",\"layout\":\"contiguous\",\"buffers\":\"hot\",\"source\":\"named\",\"peer\":%d}}\n", c, int(c / curves), 1 + c % curves
    printf "{\"type\":\"section\",\"title\":\"\",\"cases\":[0"
    for (c = 1; c < cases; c++) printf ",%d", c
    print "]}"
    for (l = 0; l < launches; l++) {
      printf "{\"type\":\"launch\",\"id\":%d,\"setup\":0,\"round\":%d,\"started\":\"\",\"version\":\"generated\",\"ranks\":2,\"clock\":\"\",\"clock_step_s\":2e-8,\"cache_bytes\":0,\"memcpy_bytes_per_s\":4e10}\n", l, l
      for (v = 0; v < 3 * cases; v++) {
        t = sprintf("%.4e", 1e-6 * (1 + rand() / 10))
        printf "{\"type\":\"visit\",\"launch\":%d,\"case\":%d,\"repetitions\":100,\"times_s\":[%s,%s,%s,%s],\"working_set_bytes\":8192,\"line_s\":7e-08}\n", l, (v * 7919) % cases, t, t, t, t
      }
    }
    print "{\"type\":\"end\",\"reason\":\"\",\"complete\":true,\"elapsed_s\":1}"
  }'
}

# simulate_bare RANKS SIZE...: the true times of collectives on the cluster that hopmark simulates.
simulate_bare() {
  cat >platform.xml <<EOF
<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="c" prefix="n" suffix="" radical="0-$(($1 - 1))" speed="1Gf" bw="1GBps" lat="5us" sharing_policy="SPLITDUPLEX"/>
</platform>
EOF
  SMPI_PRIVATIZATION=no smpirun -np "$1" -platform platform.xml -quiet --log=root.thres:warning --cfg=network/model:CM02 \
    --cfg=network/crosstraffic:0 --cfg=network/TCP-gamma:0 --cfg=smpi/simulate-computation:no \
    --cfg=smpi/wtime:0 "$build/bench/libbare_simulated.so" "${@:2}" 2>notes
}

# Prints the seconds that Chromium takes to start, open a page and paint it.
opening_s() {
  local as_root=()
  ((EUID != 0)) || as_root=(--no-sandbox)
  cost_of chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir="$PWD/profile" "${as_root[@]}" \
    --window-size=1200,1600 --screenshot="$PWD/page.png" "file://$PWD/$1" | cut -d ' ' -f 1
}
