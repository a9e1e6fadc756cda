#!/bin/sh
# Installs Mesos from a signed apt repository, and starts nothing.
# docs/vagrant.md describes the variables.
set -eu
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=vagrant/common.sh
. "$here/common.sh"

repository=${RENDLER_MESOS_SOURCE:-http://rpm.aventer.biz/Debian/ bookworm main}
package=${RENDLER_MESOS_PACKAGE:-aventer-mesos}
key_url=${RENDLER_MESOS_KEY_URL:-https://www.aventer.biz/assets/support_aventer.asc}
fingerprint=${RENDLER_MESOS_FINGERPRINT:-BA227EBC312D2E43498A533963F8CEE149ACA59E}

key_file=/etc/apt/keyrings/rendler-mesos.asc
list=/etc/apt/sources.list.d/rendler-mesos.list

need_root
printf %s "$repository" | grep -Eqzx '[a-z+]+:[^[:space:]]+( [^[:space:]]+)+' ||
    fail "RENDLER_MESOS_SOURCE must read 'URL SUITE COMPONENT', not '$repository'."

install_packages ca-certificates curl gpg
# Fetched every time, because the vendor renews the key under the same fingerprint.
key=$(sh "$here/fetch-key.sh" "$key_url" "$fingerprint")
write "$key_file" "$key"
write "$list" "deb [signed-by=$key_file] $repository"

# A source that does not work would make every later `apt-get update` fail.
give_up() {
    rm -f "$list" "$key_file"
    fail "$@"
}
apt-get update -qq --error-on=any --no-list-cleanup \
    -o Dir::Etc::SourceList="$list" -o Dir::Etc::SourceParts=- ||
    give_up "'$repository' cannot be read, or is not signed by $fingerprint."
apt-cache show "$package" 2>/dev/null | grep -q '^Package:' ||
    give_up "'$repository' has no $package for $(dpkg --print-architecture)." \
        "Set RENDLER_MESOS_SOURCE to a repository that has."

# These units take the place of the package's, and wait for start-mesos.sh. They come first, since
# a package that starts its services would open Mesos on every interface.
for role in master agent; do
    write "/etc/systemd/system/mesos-$role.service" "$(sed "s/@ROLE@/$role/g" "$here/mesos.service")"
done
[ ! -d /run/systemd/system ] || systemctl daemon-reload

# The vendor's package does not declare all of its libraries. Naming libcurl4-openssl-dev, as is
# usual, would conflict with the libcurl4-nss-dev that it does declare on Debian 12.
install_packages "$package" libapr1 libcurl4 libsasl2-modules libsvn1 libunwind8

mesos-master --version || fail "$package has no mesos-master that runs here."
mesos-agent --version >/dev/null || fail "$package has no mesos-agent that runs here."
