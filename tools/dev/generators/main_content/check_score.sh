#!/usr/bin/env bash
# check_score.sh ESCPIPE FOLDER: fails if the built-in model scores less on the labelled pages than
# it did. It was trained on them, so this finds a change of the features, and is no measure of
# quality: for that, see `train.py --hold-out`.
set -euo pipefail
escpipe=$1 folder=$2

status=0
for floor in wcxb=0.916 mixed=0.919 snippets=0.966; do
  name=${floor%=*}
  "$escpipe" extract -f id -f main "$folder/$name.warc.zst" |
    "$folder/score" "$folder/$name.jsonl.xz" |
    awk -v name="$name" -v floor="${floor#*=}" \
      'END { print name, $0, "of at least", floor; exit !($1 == "all" && $NF >= floor) }' || status=1
done
exit $status
