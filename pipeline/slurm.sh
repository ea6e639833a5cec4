#!/usr/bin/env bash
# Submit a study to Slurm as an array of shards, and a merge that waits for them.
#
#   pipeline/slurm.sh STUDY.yaml OUT SHARDS [sbatch options for the shards]
#   pipeline/slurm.sh configs/overnight.yaml /shared/night 50 --cpus-per-task=64 --time=8:00:00
#
# OUT must be on a disk that all nodes share. To go on after a time limit or a failure, submit the same again,
# or add the --array=... that the merge's log gives. Logs go to the current folder.
# SHARDS can be at most the cluster's MaxArraySize, which is 1001 by default.
set -euo pipefail

usage="usage: slurm.sh STUDY.yaml OUT SHARDS [sbatch options]"
study=${1:?$usage} out=${2:?$usage} shards=${3:?$usage}
shift 3
[[ $shards =~ ^[1-9][0-9]*$ ]] || { echo "SHARDS must be a whole number above 0, not '$shards'" >&2; exit 2; }
here=$(dirname "$0")

# Many clusters refuse a job that does not say whose it is and where it runs, so the merge shares those options.
shared=() previous=
for word in "$@"; do
    case $previous in -[Apq] | --account | --partition | --qos | --reservation) shared+=("$previous" "$word") ;; esac
    case $word in -[Apq]?* | --account=* | --partition=* | --qos=* | --reservation=*) shared+=("$word") ;; esac
    previous=$word
done

cardsim check "$study" >/dev/null # find a mistake before waiting in the queue
array=$(sbatch --parsable --array="0-$((shards - 1))" "$@" "$here/slurm_shard.sbatch" "$study" "$out" "$shards")
# The answer is JOB, or JOB;CLUSTER. A job's number means nothing on another cluster.
[[ $array != *";"* ]] || shared+=("--clusters=${array#*;}")
array=${array%%;*}
# 'afterany' lets the merge run even if shards fail, and say which ones did.
merge=$(sbatch --parsable --dependency="afterany:$array" ${shared[@]+"${shared[@]}"} "$here/slurm_merge.sbatch" "$out")
echo "shards: job $array; merge: job ${merge%%;*}"
