#!/bin/sh
# Usage: start-dask.sh USER ADDRESS MASTER_ADDRESS
# Runs a Dask worker as USER on this machine's private ADDRESS, and also Dask's scheduler if the two
# addresses are the same. RENDLER_RESOURCES reads 'cpus:N;mem:MB'; without it, Dask measures the
# machine.
set -eu
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=vagrant/common.sh
. "$here/common.sh"
# shellcheck source=vagrant/daemons.sh
. "$here/daemons.sh"

[ $# = 3 ] || fail "Usage: start-dask.sh USER ADDRESS MASTER_ADDRESS"
user=$1
address=$2
master=$3

check_addresses "$address" "$master"
size=$(printf %s "${RENDLER_RESOURCES:-}" |
    sed -En 's/^cpus:([0-9]+);mem:([0-9]+)$/--nthreads \1 --memory-limit \2MiB/p')
[ -n "$size" ] || [ -z "${RENDLER_RESOURCES:-}" ] ||
    fail "RENDLER_RESOURCES must read 'cpus:N;mem:MB', not '$RENDLER_RESOURCES'."
check_user "$user"
need_root
[ -x /opt/rendler/env/bin/dask ] || fail "Run install-rendler.sh first."
install_packages curl
retire mesos-master mesos-agent

for role in scheduler worker; do
    write "/etc/systemd/system/dask-$role.service" \
        "$(sed "s/@ROLE@/$role/g; s/@USER@/$user/" "$here/dask.service")"
done
systemctl daemon-reload

# Each daemon has an HTTP server too, which would otherwise listen on every interface.
if [ "$address" = "$master" ]; then
    start dask-scheduler "OPTIONS=--host $address --port 8786 --dashboard-address $address:8787"
    await dask-scheduler "http://$master:8787/health" ok
else
    retire dask-scheduler
fi

start dask-worker "OPTIONS=$master:8786 --host $address --dashboard-address $address:0 $size"
await dask-worker "http://$master:8787/json/identity.json" "\"host\": ?\"$address\""
echo "The worker on $address has joined dask://$master:8786."
