#!/bin/sh
# Sets up a Debian or Ubuntu computer as the wearable. Running it again upgrades the program, and
# keeps the configuration and the routes.
#
#   sudo deploy/install.sh
#   deploy/install.sh --root DIR    writes the files under DIR, and only prints the other steps
set -eu
umask 022

ACCOUNT=intoer
ACCOUNT_HOME=/var/lib/intoer-nav
PROGRAM=/opt/intoer-nav
PACKAGES="python3-venv espeak-ng libusb-1.0-0 pulseaudio-utils pipewire pipewire-pulse wireplumber
libspa-0.2-bluetooth bluez dbus-user-session polkitd"
PYTHON=${PYTHON:-/usr/bin/python3}
here=$(cd "$(dirname "$0")" && pwd)
root=

fail() {
    echo "$1" >&2
    exit 1
}

change() {
    if [ -n "$root" ]; then echo "Would run: $*"; else "$@"; fi
}

put() {
    install -D -m 644 "$here/$1" "$root$2/$1"
}

if [ $# -eq 2 ] && [ "$1" = --root ] && [ -n "$2" ]; then
    root=$2
elif [ $# -ne 0 ]; then
    fail "Usage: install.sh [--root DIR]"
elif [ "$(id -u)" -ne 0 ]; then
    fail "This changes the system. Run it with sudo."
fi

"$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    fail "Python 3.11 or later is needed. Use Debian 12, Ubuntu 24.04 or later."
case $(uname -m) in
x86_64) ;;
aarch64)
    "$PYTHON" -c 'import sys; sys.exit(sys.version_info[:2] != (3, 12))' ||
        echo "On ARM a RealSense needs Ubuntu 24.04. Here only a plain USB camera will work." >&2
    ;;
*) fail "This is a $(uname -m) system. A 64-bit one is needed: x86_64 or aarch64." ;;
esac

change apt-get update -qq
# shellcheck disable=SC2086
change env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $PACKAGES

id "$ACCOUNT" >/dev/null 2>&1 ||
    change useradd --user-group --home-dir "$ACCOUNT_HOME" --shell /usr/sbin/nologin "$ACCOUNT"
change usermod --append --groups audio,bluetooth,input,video "$ACCOUNT"

change "$PYTHON" -m venv "$PROGRAM"
change "$PROGRAM/bin/pip" install --quiet --upgrade "$here/.."

put intoer-nav.service /etc/systemd/user
put 70-intoer-nav.rules /etc/udev/rules.d
put 50-intoer-nav-power.rules /etc/polkit-1/rules.d
put 51-intoer-nav.lua /etc/wireplumber/bluetooth.lua.d
put 51-intoer-nav.conf /etc/wireplumber/wireplumber.conf.d
mkdir -p "$root/etc/systemd/user/default.target.wants" "$root/usr/local/bin"
ln -sf ../intoer-nav.service "$root/etc/systemd/user/default.target.wants/intoer-nav.service"
ln -sf "$PROGRAM/bin/intoer-nav" "$root/usr/local/bin/intoer-nav"

install -d -m 700 "$root$ACCOUNT_HOME" "$root$ACCOUNT_HOME/.local/share/intoer-nav/routes"
[ -e "$root$ACCOUNT_HOME/.config/intoer-nav/config.yaml" ] ||
    put config.yaml "$ACCOUNT_HOME/.config/intoer-nav"
change chown -R "$ACCOUNT:" "$ACCOUNT_HOME"

change udevadm control --reload
change udevadm trigger
# The sound server lives in the account's own session, which lingering starts at boot.
change loginctl enable-linger "$ACCOUNT"
change systemctl --no-block restart "user@$(id -u "$ACCOUNT" 2>/dev/null || echo UID).service"

echo "Done. Next, pair the headset and run doctor, as docs/device-setup.md describes."
