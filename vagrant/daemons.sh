# shellcheck shell=sh
# What start-mesos.sh and start-dask.sh share. A daemon's settings are in /etc/rendler/UNIT.env, and
# without that file its unit does not start.

# check_addresses ADDRESS MASTER_ADDRESS: whoever reaches the cluster can run commands on it.
check_addresses() {
    private='(10\.[0-9]+|127\.[0-9]+|172\.(1[6-9]|2[0-9]|3[01])|192\.168)\.[0-9]+\.[0-9]+'
    for each; do
        printf %s "$each" | grep -Eqzx "$private" || fail "'$each' is not a private IPv4 address."
    done
    ip -o -4 address show | grep -Fq " inet $1/" || fail "This machine has no address $1."
}

# start UNIT SETTINGS [STALE_FILE]: a daemon whose settings are unchanged is not disturbed.
start() {
    if ! holds "/etc/rendler/$1.env" "$2"; then
        systemctl stop "$1"
        [ $# = 2 ] || rm -f "$3"
        write "/etc/rendler/$1.env" "$2"
    fi
    systemctl enable --quiet --now "$1"
}

# retire UNIT...
retire() {
    for each; do
        [ -f "/etc/rendler/$each.env" ] || continue
        systemctl disable --quiet --now "$each"
        rm "/etc/rendler/$each.env"
    done
}

# await UNIT URL PATTERN: waits until the answer holds the pattern.
await() {
    seconds=${RENDLER_START_SECONDS:-90}
    deadline=$(($(date +%s) + seconds))
    until curl --fail --silent --noproxy '*' --max-time 5 "$2" | grep -Eq "$3"; do
        [ "$(date +%s)" -lt "$deadline" ] ||
            fail "After $seconds s, $2 does not show $1 at work. See: journalctl -u $1"
        sleep 1
    done
}
