#!/bin/sh
# Usage: install-rendler.sh USER
# Installs Rendler from this checkout for USER, with browsers, fonts and Graphviz.
# Nothing is written to the checkout, which may be shared with other machines.
set -eu
here=$(dirname "$(readlink -f "$0")")
# shellcheck source=vagrant/common.sh
. "$here/common.sh"

[ $# = 1 ] || fail "Usage: install-rendler.sh USER"
user=$1
checkout=${here%/*}
# Agents start executors by the path of the scheduler's Python, so it is the same everywhere.
venv=/opt/rendler/env
tools=/opt/rendler/tools

check_user "$user"
uid=$(id -u "$user")
need_root
runuser -u "$user" -- test -r "$checkout/uv.lock" || fail "$user cannot read $checkout."
cd "$checkout"

install_packages ca-certificates python3-venv
# Without uv on PATH, bin/setup would install it in the checkout.
if [ ! -x /usr/local/bin/uv ]; then
    /usr/bin/python3 -m venv "$tools"
    "$tools/bin/python" -m pip install --quiet --disable-pip-version-check uv
    ln -sf "$tools/bin/uv" /usr/local/bin/uv
fi

mkdir -p "$venv"
[ "$(stat -c %u "$venv")" = "$uid" ] || chown -R "$user:" "$venv"
set_up() {
    runuser -u "$user" -- env UV_PROJECT_ENVIRONMENT="$venv" UV_PYTHON=/usr/bin/python3 \
        PYTHONDONTWRITEBYTECODE=1 "$checkout/bin/setup" --if-needed
}
set_up

# Keeps __pycache__ out of the checkout. A variable would not reach the executors.
packages=$("$venv/bin/python" -c 'import site; print(site.getsitepackages()[0])')
write "$packages/rendler-no-bytecode.pth" "import sys; sys.dont_write_bytecode = True"

# bin/setup installs system packages only for a user with passwordless sudo.
if ! "$venv/bin/rendler" doctor >/dev/null 2>&1; then
    "$venv/bin/rendler" doctor --install
    set_up
fi

[ "$(readlink /usr/local/bin/rendler)" = "$venv/bin/rendler" ] ||
    ln -sf "$venv/bin/rendler" /usr/local/bin/rendler
# A run's database needs locks and shared memory, which a shared folder does not give.
write /etc/profile.d/rendler.sh "if [ \"\$(id -u)\" = $uid ]; then
    export UV_PROJECT_ENVIRONMENT=$venv
    export RENDLER_RUNS=\"\${RENDLER_RUNS:-\$HOME/rendler-runs}\"
fi"
