# Ends a browser and removes its scratch folder, $1, once standard input closes.
# The browser's owner holds the other end, so this also happens when the owner is killed outright.
read -r group
read -r _
[ -z "$group" ] || kill -KILL "-$group"
# A dying process may still write a file or two.
rm -rf "$1" || { sleep 1; rm -rf "$1"; }
