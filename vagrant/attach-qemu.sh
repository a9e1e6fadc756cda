#!/bin/sh
# Usage: attach-qemu.sh MAC ADDRESS FOLDER
# Does what Vagrant's QEMU plugin does not: gives the interface with MAC its private ADDRESS, and
# mounts the checkout at FOLDER.
set -eu
cloud-init status --wait >/dev/null 2>&1 || true

interface=$(basename "$(dirname "$(grep -lx "$1" /sys/class/net/*/address)")")
ip address replace "$2/24" dev "$interface"
ip link set "$interface" up

mkdir -p "$3"
mountpoint -q "$3" || mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000 checkout "$3"
