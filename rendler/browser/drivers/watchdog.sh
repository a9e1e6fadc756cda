# Ends a browser and removes its scratch folders once standard input closes. Each line there names
# its process group, or a folder besides $1.
# The browser's owner holds the other end, so this also happens when the owner is killed outright.
group=
while read -r kind value; do
    if [ "$kind" = group ]; then group=$value; else set -- "$@" "$value"; fi
done
[ -z "$group" ] || kill -KILL "-$group"
# A dying process may still write a file or two.
rm -rf "$@" || { sleep 1; rm -rf "$@"; }
