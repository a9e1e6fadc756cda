#!/bin/sh
# Usage: start-mesos.sh ADDRESS MASTER_ADDRESS
# Runs an agent on this machine's private ADDRESS, and also the master if the two are the same.
# RENDLER_RESOURCES is the agent's --resources; without it, Mesos measures the machine.
set -eu
# shellcheck source=vagrant/common.sh
. "$(dirname "$(readlink -f "$0")")/common.sh"

[ $# = 2 ] || fail "Usage: start-mesos.sh ADDRESS MASTER_ADDRESS"
address=$1
master=$2

# Whoever reaches Mesos can run commands on its agents.
private='(10\.[0-9]+|127\.[0-9]+|172\.(1[6-9]|2[0-9]|3[01])|192\.168)\.[0-9]+\.[0-9]+'
for each in "$address" "$master"; do
    printf %s "$each" | grep -Eqzx "$private" || fail "'$each' is not a private IPv4 address."
done
ip -o -4 address show | grep -Fq " inet $address/" || fail "This machine has no address $address."
need_root
[ -f /etc/systemd/system/mesos-agent.service ] || fail "Run install-mesos.sh first."

# start ROLE SETTINGS: a daemon whose settings are unchanged is not disturbed.
start() {
    file=/etc/rendler/mesos-$1.env
    settings="MESOS_IP=$address
MESOS_HOSTNAME=$address
MESOS_WORK_DIR=/var/lib/mesos/$1
$2"
    if ! holds "$file" "$settings"; then
        systemctl stop "mesos-$1"
        # An agent refuses to resume its old identity with another address or other resources.
        rm -f "/var/lib/mesos/$1/meta/slaves/latest"
        write "$file" "$settings"
    fi
    systemctl enable --quiet --now "mesos-$1"
}

# await ROLE URL PATTERN: waits until the answer holds the pattern.
await() {
    deadline=$(($(date +%s) + 90))
    until curl --fail --silent --noproxy '*' --max-time 5 "$2" | grep -Eq "$3"; do
        [ "$(date +%s)" -lt "$deadline" ] ||
            fail "After 90 s, $2 does not show the $1. See: journalctl -u mesos-$1"
        sleep 1
    done
}

if [ "$address" = "$master" ]; then
    start master "MESOS_CLUSTER=Rendler"
    await master "http://$master:5050/metrics/snapshot" 'elected": ?1'
elif [ -f /etc/rendler/mesos-master.env ]; then
    systemctl disable --quiet --now mesos-master
    rm /etc/rendler/mesos-master.env
fi

# The agent runs as root so that it can start executors as the scheduler's user. The POSIX launcher
# needs no cgroups, whose version 2 only some builds of Mesos support.
start agent "MESOS_MASTER=$master:5050
MESOS_SWITCH_USER=true
MESOS_LAUNCHER=posix
MESOS_SYSTEMD_ENABLE_SUPPORT=false${RENDLER_RESOURCES:+
MESOS_RESOURCES=$RENDLER_RESOURCES}"
# The master still lists an agent that has just stopped, so both are asked.
await agent "http://$address:5051/metrics/snapshot" 'registered": ?1'
await agent "http://$master:5050/master/slaves" "@$address:5051"
echo "The agent on $address has joined http://$master:5050."
