#!/bin/sh
# Installs Mesos from a signed apt repository, or from one package with a known checksum, and starts
# nothing. docs/vagrant.md describes the variables.
set -eu
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=vagrant/common.sh
. "$here/common.sh"
# shellcheck source=vagrant/mesos-defaults.sh
. "$here/mesos-defaults.sh"

key_file=/etc/apt/keyrings/rendler-mesos.asc
list=/etc/apt/sources.list.d/rendler-mesos.list
or_dask="For the same cluster on Dask, run: RENDLER_ENGINE=dask vagrant up --provision"

# A source that does not work would make every later `apt-get update` fail.
give_up() {
    rm -f "$list" "$key_file"
    fail "$@" "$or_dask"
}

add_repository() {
    repository=$RENDLER_MESOS_SOURCE
    package=$RENDLER_MESOS_PACKAGE
    printf %s "$repository" | grep -Eqzx '[a-z+]+:[^[:space:]]+( [^[:space:]]+)+' ||
        fail "RENDLER_MESOS_SOURCE must read 'URL SUITE COMPONENT', not '$repository'."

    # Fetched every time, because the vendor renews the key under the same fingerprint.
    key=$(sh "$here/fetch-key.sh" "$RENDLER_MESOS_KEY_URL" "$RENDLER_MESOS_FINGERPRINT") ||
        give_up "Without its key, '$repository' cannot be used."
    write "$key_file" "$key"
    write "$list" "deb [signed-by=$key_file] $repository"

    apt-get update -qq --error-on=any --no-list-cleanup \
        -o Dir::Etc::SourceList="$list" -o Dir::Etc::SourceParts=- ||
        give_up "'$repository' cannot be read, or is not signed by $RENDLER_MESOS_FINGERPRINT."
    apt-cache show "$package" 2>/dev/null | grep -q '^Package:' ||
        give_up "'$repository' has no $package for $(dpkg --print-architecture)." \
            "Set RENDLER_MESOS_SOURCE to a repository that has."
}

fetch_package() {
    url=$RENDLER_MESOS_DEB
    wanted=$(printf %s "${RENDLER_MESOS_SHA256:-}" | tr A-F a-f)
    [ -n "$wanted" ] || fail "RENDLER_MESOS_DEB needs RENDLER_MESOS_SHA256."
    # A repository of an earlier attempt is not needed now, and its key may have expired.
    rm -f "$list" "$key_file"

    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    chmod 755 "$scratch" # apt reads it as a user of its own.
    package=$scratch/mesos.deb
    curl --fail --silent --show-error --location --retry 2 --output "$package" --url "$url" ||
        give_up "Could not fetch $url."
    found=$(sha256sum <"$package" | cut -d ' ' -f 1)
    [ "$found" = "$wanted" ] || give_up "The SHA-256 of $url is $found, not $wanted."
    built_for=$(dpkg-deb --field "$package" Architecture)
    [ "$built_for" = "$(dpkg --print-architecture)" ] ||
        give_up "$url is for $built_for, and this machine is $(dpkg --print-architecture)."
}

need_root
install_packages ca-certificates curl gpg
if [ -n "${RENDLER_MESOS_DEB:-}" ]; then fetch_package; else add_repository; fi

# These units take the place of the package's, and wait for start-mesos.sh. They come first, since
# a package that starts its services would open Mesos on every interface.
for role in master agent; do
    write "/etc/systemd/system/mesos-$role.service" "$(sed "s/@ROLE@/$role/g" "$here/mesos.service")"
done
[ ! -d /run/systemd/system ] || systemctl daemon-reload

# The vendor's package does not declare all of its libraries. Naming libcurl4-openssl-dev, as is
# usual, would conflict with the libcurl4-nss-dev that it does declare on Debian 12.
install_packages "$package" libapr1 libcurl4 libsasl2-modules libsvn1 libunwind8

mesos-master --version || fail "The package has no mesos-master that runs here."
mesos-agent --version >/dev/null || fail "The package has no mesos-agent that runs here."
