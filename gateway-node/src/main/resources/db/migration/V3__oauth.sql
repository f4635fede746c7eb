CREATE TABLE oauth_clients (
  id            TEXT PRIMARY KEY,
  name          TEXT NOT NULL,
  -- registered, document or manual
  kind          TEXT NOT NULL,
  -- Separated by spaces, which no URI holds.
  redirect_uris TEXT NOT NULL,
  secret_hash   TEXT,
  created_at    BIGINT NOT NULL,
  approved_at   BIGINT
);

CREATE TABLE oauth_grants (
  id           TEXT PRIMARY KEY,
  name         TEXT NOT NULL,
  client_id    TEXT NOT NULL REFERENCES oauth_clients (id) ON DELETE CASCADE,
  access       TEXT NOT NULL,
  resource     TEXT NOT NULL,
  -- The hash of the part that all its refresh tokens share.
  family_hash  TEXT NOT NULL UNIQUE,
  created_at   BIGINT NOT NULL,
  refreshed_at BIGINT NOT NULL,
  expires_at   BIGINT NOT NULL
);

-- A grant's newest pair of tokens, and the pairs that it replaced lately.
CREATE TABLE oauth_tokens (
  refresh_hash TEXT PRIMARY KEY,
  access_hash  TEXT NOT NULL UNIQUE,
  grant_id     TEXT NOT NULL REFERENCES oauth_grants (id) ON DELETE CASCADE,
  -- Of the access token.
  expires_at   BIGINT NOT NULL,
  used_at      BIGINT,
  -- With the refresh token itself, it gives the next pair.
  salt         TEXT
);

CREATE INDEX oauth_tokens_by_grant ON oauth_tokens (grant_id);

CREATE TABLE oauth_codes (
  code_hash    TEXT PRIMARY KEY,
  client_id    TEXT NOT NULL REFERENCES oauth_clients (id) ON DELETE CASCADE,
  redirect_uri TEXT NOT NULL,
  challenge    TEXT NOT NULL,
  access       TEXT NOT NULL,
  resource     TEXT NOT NULL,
  expires_at   BIGINT NOT NULL,
  -- Set once the code is spent.
  grant_id     TEXT
);

CREATE TABLE rest_nonces (
  token_id   TEXT NOT NULL,
  nonce      TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (token_id, nonce)
);

CREATE INDEX rest_nonces_by_expiry ON rest_nonces (expires_at);
