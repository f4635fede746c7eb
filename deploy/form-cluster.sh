#!/bin/sh
# Writes the homes of the three gateways in compose.yaml, once. UNTESTED in containers.
set -eu
export FLEETBRIDGE_HOME=/state/gw1

if [ ! -e "$FLEETBRIDGE_HOME/keys/cluster.json" ]; then
  fleetbridge config set local false
  fleetbridge config set serve.behind_proxy true
  fleetbridge config set serve.host 0.0.0.0
  fleetbridge config set devices.bind 0.0.0.0
  # The database is on the compose network, which does not leave this machine.
  fleetbridge cluster init gw1 --host gw1 --device-host "$DEVICE_HOST" \
    --database 'postgresql://fleet@database:5432/fleet?sslmode=disable'
fi
for n in 2 3; do
  [ -e "/state/gw$n" ] || fleetbridge cluster prepare "gw$n" --host "gw$n" --into "/state/gw$n" \
    --device-host "$DEVICE_HOST" --port $((8781 + 10 * n)) --device-port $((8782 + 10 * n))
done
