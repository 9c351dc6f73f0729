#!/usr/bin/env bash
#SBATCH --job-name=hopmark --nodes=2 --exclusive --time=10
# sbatch nightly.sbatch FOLDER [OPTION...]: adds tonight's run to FOLDER, and renews the metrics and
# the page there. The job fails while a slowdown or a failure lasts, and with status 3 if
# tonight's run cannot be judged. The options go to `hopmark run`.
set -euo pipefail
folder=${1:?Name the folder for the results.}
mkdir -p "$folder"
results=$folder/$(date +%F-%H%M%S).jsonl

# Status 1 is a finding, and 3 a doubt. `history` decides on both below. Any other ends the job.
allow_findings() { "$@" || (($? == 1 || $? == 3)) || exit 2; }

# A night that cannot measure must not leave the last one's metrics standing.
trap '[[ -e $results.gz ]] || rm -f "$folder/hopmark.prom"' EXIT
allow_findings hopmark run "${@:2}" -o "$results"
gzip "$results"
# node_exporter must never see half a file.
allow_findings hopmark show "$results.gz" --format prometheus >"$folder/.metrics"
mv "$folder/.metrics" "$folder/hopmark.prom"
allow_findings hopmark report "$folder" -o "$folder/index.html"
# The first four nights have too little to be judged by.
if (($(find -L "$folder" -name '*.jsonl*' | wc -l) < 5)); then
  hopmark history "$folder" --unclear pass
else
  hopmark history "$folder"
fi
