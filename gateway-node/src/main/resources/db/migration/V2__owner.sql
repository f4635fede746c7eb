-- How the owner signs in to the dashboard, and the machines that wait there to be let in.

CREATE TABLE owner_links (secret_hash TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);

-- The hash covers both of a session's secrets.
CREATE TABLE owner_sessions (secret_hash TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);

-- At most one row.
CREATE TABLE owner_passphrase (
  -- PBKDF2-HMAC-SHA256.
  salt        TEXT NOT NULL,
  iterations  INTEGER NOT NULL,
  hash        TEXT NOT NULL,
  -- Encrypted under keys/fleet.json.
  sealed_totp TEXT NOT NULL,
  -- The time step of the last code that was accepted, so that none is accepted twice.
  last_step   BIGINT NOT NULL,
  failures    INTEGER NOT NULL,
  locked_till BIGINT NOT NULL
);
