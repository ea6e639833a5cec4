#!/usr/bin/env bash
#SBATCH --job-name=cardsim
#SBATCH --output=cardsim-%A-%a.log
#SBATCH --signal=B:USR1@30
#SBATCH --requeue
#SBATCH --open-mode=append
#
# One shard. Arguments: STUDY OUT SHARDS. The number of shards is given, and not taken from
# SLURM_ARRAY_TASK_COUNT, because that shrinks when only some indices are submitted again.
# 'exec' lets Slurm's warning signal reach cardsim, which then saves and exits.
# A requeued job has the same log, which Slurm would by default empty.
exec cardsim run "$1" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/$3"
