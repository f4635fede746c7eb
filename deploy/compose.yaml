# UNTESTED: three gateways on one PostgreSQL. This file has not been run.
#   DEVICE_HOST=address.of.this.machine DATABASE_PASSWORD=... docker compose up -d
#   docker compose exec gw1 fleetbridge token create claude
# MCP is on loopback, at ports 8791, 8801 and 8811. Put a proxy that ends TLS in front of them.
name: fleetbridge

x-gateway: &gateway
  build: ..
  volumes: ["homes:/state"]
  restart: unless-stopped
  stop_grace_period: 90s
  depends_on:
    form-cluster: { condition: service_completed_successfully }

services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: fleet
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "fleet"]
      interval: 2s
      retries: 30

  form-cluster:
    build: ..
    entrypoint: ["sh", "/form-cluster.sh"]
    environment:
      DEVICE_HOST: ${DEVICE_HOST:?give the address that devices dial}
      FLEETBRIDGE_DATABASE_PASSWORD: ${DATABASE_PASSWORD}
    volumes: ["homes:/state", "./form-cluster.sh:/form-cluster.sh:ro"]
    depends_on:
      database: { condition: service_healthy }

  gw1:
    <<: *gateway
    environment:
      FLEETBRIDGE_HOME: /state/gw1
    ports: ["127.0.0.1:8791:8791", "8792:8792"]

  gw2:
    <<: *gateway
    environment:
      FLEETBRIDGE_HOME: /state/gw2
    ports: ["127.0.0.1:8801:8801", "8802:8802"]

  gw3:
    <<: *gateway
    environment:
      FLEETBRIDGE_HOME: /state/gw3
    ports: ["127.0.0.1:8811:8811", "8812:8812"]

volumes:
  database:
  homes:
