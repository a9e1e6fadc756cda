#!/bin/sh
# Usage: fetch-key.sh URL FINGERPRINT
# Prints the signing key at URL, if it is valid, has this fingerprint and comes alone.
set -eu
# shellcheck source=vagrant/common.sh
. "$(dirname "$0")/common.sh"

[ $# = 2 ] || fail "Usage: fetch-key.sh URL FINGERPRINT"
url=$1
wanted=$(printf %s "$2" | tr -d ' ' | tr a-f A-F)
printf %s "$wanted" | grep -Eqx '[0-9A-F]{40}' ||
    fail "A fingerprint has 40 hexadecimal digits, unlike '$2'."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
keyring() { gpg --homedir "$scratch" --batch --quiet --no-autostart "$@"; }

curl --fail --silent --show-error --location --retry 2 --max-time 60 \
    --output "$scratch/download" --url "$url" ||
    fail "Could not fetch $url. Set RENDLER_MESOS_KEY_URL to a copy of the key."
keyring --import "$scratch/download" 2>/dev/null || fail "$url is not an OpenPGP public key."

# A line for each primary key. The fields are those of GnuPG's doc/DETAILS.
keys=$(keyring --list-keys --with-colons |
    awk -F: '$1 == "pub" { validity = $2; getline; print $10, validity }')

# apt would trust every key in the file.
count=$(printf %s "$keys" | grep -c .) || true
[ "$count" = 1 ] || fail "$url holds $count keys. It must hold only $wanted."
[ "${keys% *}" = "$wanted" ] || fail "The key at $url is ${keys% *}, not $wanted."
case ${keys#* } in
    e) fail "The key at $url has expired. Set RENDLER_MESOS_KEY_URL to a renewed copy," \
        "or RENDLER_MESOS_SOURCE to another repository." ;;
    r) fail "The key at $url has been revoked. Set RENDLER_MESOS_SOURCE to another repository." ;;
esac

keyring --armor --export "$wanted"
