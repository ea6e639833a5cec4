#!/usr/bin/env bash
# Run a study for a night, at low priority, and go on after you log out.
#
#   pipeline/overnight.sh STUDY.yaml [TIME [OUT]]
#
# TIME is 8h unless given. The same command on the next night goes on from where this one stops.
set -euo pipefail

study=${1:?usage: overnight.sh STUDY.yaml [TIME [OUT]]}
name=$(basename "$study")
out=${3:-results/${name%.*}}
out=${out%/}

cardsim check "$study" >/dev/null # a mistake should show now, not in the morning
mkdir -p "$(dirname "$out")"
nohup nice cardsim run "$study" --out "$out" --time "${2:-8h}" >>"$out.log" 2>&1 </dev/null &
pid=$!

sleep 2
if ! kill -0 "$pid" 2>/dev/null && ! wait "$pid"; then
    tail -n 3 "$out.log" >&2
    exit 1
fi
echo "process $pid writes to $out and logs to $out.log"
printf 'watch it with: cardsim status %q\nstop it with: kill %s\n' "$out" "$pid"
