#!/bin/sh
# Installs Fleetbridge for this user from a gateway, and joins it.
# Usage: sh install.sh HOST:PORT INVITE [flags of `fleetbridge join`]
set -eu

gateway=$1
invite=$2
shift 2

platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/^arm64$/aarch64/')
hash='@PLAIN@'
[ "$platform" != '@PLATFORM@' ] || hash='@SELF_CONTAINED@'

versions=${XDG_DATA_HOME:-$HOME/.local/share}/fleetbridge
installation=$versions/@NAME@-$(printf '%.12s' "$hash")
if [ ! -d "$installation" ]; then
  mkdir -p "$versions"
  scratch=$(mktemp -d "$versions/.download.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  echo "Downloading Fleetbridge from $gateway." >&2
  curl -fsSg --retry 5 -o "$scratch/archive" "http://$gateway/$hash"
  if [ "$(sha256sum <"$scratch/archive")" != "$hash  -" ]; then
    echo "The download is not what the gateway's owner sent, so nothing was installed." >&2
    echo "Check what lies between this machine and $gateway, then try again." >&2
    exit 1
  fi
  tar -xzf "$scratch/archive" -C "$scratch"
  # It may have been made for another C library. An installed Java then serves.
  "$scratch/@NAME@/runtime/bin/java" -version >/dev/null 2>&1 || rm -rf "$scratch/@NAME@/runtime"
  mv "$scratch/@NAME@" "$installation"
  rm -rf "$scratch"
fi

# The device works without the link, and the command says why there is none.
"$installation/bin/fleetbridge" install-cli || true
# By way of stdin, the invite is out of the process list once this script has gone.
exec "$installation/bin/fleetbridge" join - "$@" <<END
$invite
END
