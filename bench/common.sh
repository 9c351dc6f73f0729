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

# Runs hopmark for its JSON. A finding is a result here, not an error.
as_json() {
  hopmark "$@" --format json 2>notes || (($? == 1)) || { cat notes >&2 && return 2; }
}

# sweep FILE [OPTION...]
sweep() {
  as_json run p2p.pingpong --mpi "$library" --sizes 1:4M --force -o "$@"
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
    def has_verdict: .verdict == "slower" or .verdict == "faster";
  '"$1"
}
