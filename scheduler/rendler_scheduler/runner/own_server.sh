# Ends the process group of --start once standard input closes: politely, and after 5 s by force.
# Rendler holds the other end, so this also happens when it is killed outright.
read -r group || exit
read -r _
kill -TERM "-$group"
tenths=0
while [ "$tenths" -lt 50 ] && kill -0 "-$group"; do
    sleep 0.1
    tenths=$((tenths + 1))
done
kill -KILL "-$group"
