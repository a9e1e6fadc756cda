#!/bin/sh
# Usage: start-mesos.sh ADDRESS MASTER_ADDRESS
# Runs an agent on this machine's private ADDRESS, and also the master if the two are the same.
# RENDLER_RESOURCES is the agent's --resources; without it, Mesos measures the machine.
set -eu
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=vagrant/common.sh
. "$here/common.sh"
# shellcheck source=vagrant/daemons.sh
. "$here/daemons.sh"

[ $# = 2 ] || fail "Usage: start-mesos.sh ADDRESS MASTER_ADDRESS"
address=$1
master=$2

check_addresses "$address" "$master"
need_root
[ -f /etc/systemd/system/mesos-agent.service ] ||
    fail "Run install-mesos.sh first, as 'vagrant provision' does."
retire dask-scheduler dask-worker

place="MESOS_IP=$address
MESOS_HOSTNAME=$address"

if [ "$address" = "$master" ]; then
    start mesos-master "$place
MESOS_WORK_DIR=/var/lib/mesos/master
MESOS_CLUSTER=Rendler"
    await mesos-master "http://$master:5050/metrics/snapshot" 'elected": ?1'
else
    retire mesos-master
fi

# An agent refuses to resume its old identity with another address or other resources.
identity=/var/lib/mesos/agent/meta/slaves/latest
# The agent runs as root so that it can start executors as the scheduler's user. The POSIX launcher
# needs no cgroups, whose version 2 only some builds of Mesos support.
start mesos-agent "$place
MESOS_WORK_DIR=/var/lib/mesos/agent
MESOS_MASTER=$master:5050
MESOS_SWITCH_USER=true
MESOS_LAUNCHER=posix
MESOS_SYSTEMD_ENABLE_SUPPORT=false${RENDLER_RESOURCES:+
MESOS_RESOURCES=$RENDLER_RESOURCES}" "$identity"
# The master still lists an agent that has just stopped, so both are asked.
await mesos-agent "http://$address:5051/metrics/snapshot" 'registered": ?1'
await mesos-agent "http://$master:5050/master/slaves" "@$address:5051"
echo "The agent on $address has joined http://$master:5050."
