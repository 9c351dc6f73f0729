#!/usr/bin/env bash
#SBATCH --job-name=hopmark --nodes=2 --time=10
# sbatch nightly.sbatch FOLDER [OPTION...]: adds tonight's run to FOLDER, and renews the metrics and
# the page there. The job fails while a slowdown or a failure lasts. The options go to `hopmark run`.
set -euo pipefail
folder=${1:?Name the folder for the results.}
mkdir -p "$folder"
results=$folder/$(date +%F-%H%M%S).jsonl

# Status 1 is a finding, which `history` reports below.
hopmark run "${@:2}" -o "$results" || (($? == 1))
gzip "$results"
# node_exporter must never see half a file.
hopmark show "$results.gz" --format prometheus >"$folder/.metrics" || (($? == 1))
mv "$folder/.metrics" "$folder/hopmark.prom"
hopmark report "$folder" -o "$folder/index.html" || (($? == 1))
hopmark history "$folder"
