#!/bin/sh
# Runs inside new network and pid namespaces, so nothing leaves loopback and every Ray process ends with this script.
# Each node has its own mount of $1/logs. Usage: two_nodes.sh FOLDER PYTHON CPUS; it then runs FOLDER/commands.sh.
set -eu
folder=$1 python=$2 cpus=$3
ip link set lo up
export RAY_USAGE_STATS_ENABLED=0 RAY_prestart_worker_first_driver=0
RAY_AUTH_TOKEN=$("$python" -c 'import secrets; print(secrets.token_hex(32))')  # for this cluster alone
export RAY_AUTH_MODE=token RAY_AUTH_TOKEN

node() {
  name=$1
  shift
  unshare --mount sh -c 'mount --bind "$1" "$2" && shift 2 && exec "$@"' sh "$folder/$name" "$folder/logs" \
    "$python" -m ray.scripts.scripts start --disable-usage-stats --num-cpus "$cpus" --num-gpus 0 \
    --object-store-memory 80000000 "$@"
}
node head --head --node-ip-address 127.0.0.2 --port 6379 --include-dashboard false --temp-dir "$folder/ray"
node worker --node-ip-address 127.0.0.3 --address 127.0.0.2:6379

. "$folder/commands.sh"
