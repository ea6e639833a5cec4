#!/usr/bin/env bash
#SBATCH --job-name=cardsim-merge
#SBATCH --output=cardsim-%j-merge.log
#
# Write the tables from the shards' work, or name the shards that are missing. Argument: OUT.
exec cardsim merge "$1"
