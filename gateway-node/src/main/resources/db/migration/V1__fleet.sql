-- Times are milliseconds since the epoch. Lists and maps are JSON. Secrets are stored as SHA-256.

-- Raised by every change to tokens or devices, so that a gateway can tell that its copy is stale.
CREATE TABLE revision (counter BIGINT NOT NULL);
INSERT INTO revision (counter) VALUES (0);

CREATE TABLE tokens (
  id          TEXT PRIMARY KEY,
  name        TEXT NOT NULL UNIQUE,
  secret_hash TEXT NOT NULL UNIQUE,
  access      TEXT NOT NULL,
  created_at  BIGINT NOT NULL
);

CREATE TABLE invites (
  name        TEXT PRIMARY KEY,
  secret_hash TEXT NOT NULL UNIQUE,
  terms       TEXT NOT NULL,
  expires_at  BIGINT NOT NULL
);

CREATE TABLE devices (
  name        TEXT PRIMARY KEY,
  key_pin     TEXT NOT NULL UNIQUE,
  terms       TEXT NOT NULL,
  -- The Offer of link.proto, in base64.
  offer       TEXT NOT NULL,
  enrolled_at BIGINT NOT NULL,
  last_seen   BIGINT,
  revoked_at  BIGINT,
  -- The revision that last changed this row or its labels.
  revision    BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX devices_by_revision ON devices (revision);

-- Empty for a single gateway. Addresses are host:port.
CREATE TABLE gateways (
  name            TEXT PRIMARY KEY,
  cluster_address TEXT NOT NULL UNIQUE,
  device_address  TEXT NOT NULL,
  seen_at         BIGINT
);

-- Running members raise `beats`. A gateway that starts the cluster anew raises `generation`.
CREATE TABLE pulse (generation BIGINT NOT NULL, beats BIGINT NOT NULL);
INSERT INTO pulse (generation, beats) VALUES (0, 0);

CREATE TABLE labels (
  device TEXT NOT NULL,
  label  TEXT NOT NULL,
  word   TEXT NOT NULL,
  PRIMARY KEY (device, label)
);

CREATE TABLE authorities (
  pin         TEXT PRIMARY KEY,
  certificate TEXT NOT NULL,
  -- Encrypted under keys/fleet.json, which is not in the database.
  sealed_key  TEXT NOT NULL,
  retires_at  BIGINT
);

CREATE TABLE approvals (
  id          TEXT PRIMARY KEY,
  caller_id   TEXT NOT NULL,
  caller_name TEXT NOT NULL,
  reason      TEXT NOT NULL,
  -- pending, once, standing or denied
  state       TEXT NOT NULL,
  created_at  BIGINT NOT NULL,
  expires_at  BIGINT NOT NULL
);

CREATE TABLE approval_actions (
  approval_id TEXT NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
  place       INTEGER NOT NULL,
  -- The hash of caller, device, tool and all arguments.
  fingerprint TEXT NOT NULL,
  risks       TEXT NOT NULL,
  shown       TEXT NOT NULL,
  PRIMARY KEY (approval_id, place)
);
CREATE INDEX approval_actions_by_fingerprint ON approval_actions (fingerprint);
