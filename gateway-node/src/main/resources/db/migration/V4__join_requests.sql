CREATE TABLE join_requests (
  code        TEXT PRIMARY KEY,
  -- Of the secret and the key's pin together, so that the invite it becomes fits no other key.
  secret_hash TEXT NOT NULL UNIQUE,
  key_pin     TEXT NOT NULL,
  hostname    TEXT NOT NULL,
  platform    TEXT NOT NULL,
  peer        TEXT NOT NULL,
  -- WAITING, CONFIRMED or REJECTED
  state       TEXT NOT NULL,
  expires_at  BIGINT NOT NULL
);
