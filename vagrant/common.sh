# shellcheck shell=sh
# What the provisioning scripts share.
umask 022
export DEBIAN_FRONTEND=noninteractive

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

need_root() {
    [ "$(id -u)" = 0 ] || fail "Run this as root."
}

check_user() {
    id -u "$1" >/dev/null 2>&1 || fail "There is no user $1."
    [ "$(id -u "$1")" != 0 ] || fail "Name a user other than root, for whom Chromium has no sandbox."
}

# holds FILE TEXT
holds() {
    [ "$(cat "$1" 2>/dev/null)" = "$2" ]
}

# write FILE TEXT: leaves a file alone that holds the text already.
write() {
    ! holds "$1" "$2" || return 0
    mkdir -p "${1%/*}"
    printf '%s\n' "$2" >"$1"
}

is_installed() {
    for each; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$each" 2>/dev/null)" = installed ] || return 1
    done
}

install_packages() {
    ! is_installed "$@" || return 0
    echo "Installing $*"
    apt-get update -qq
    # A machine that has just booted may be running its own upgrades.
    apt-get install -y -qq --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" \
        </dev/null >/dev/null
}
