-- Workspaces, what each keeps between chats, and the embedded memory.

CREATE TABLE workspaces (
  id         TEXT PRIMARY KEY,
  -- Follows from id, device and folder. What is filed under it outlasts this row.
  state_key  TEXT NOT NULL,
  device     TEXT NOT NULL,
  -- The folder, then the extra roots.
  folders    TEXT NOT NULL,
  profile    TEXT NOT NULL,
  stopped_at BIGINT
);

CREATE TABLE workspace_bindings (
  secret_hash TEXT PRIMARY KEY,
  caller_id   TEXT NOT NULL,
  state_key   TEXT NOT NULL,
  used_at     BIGINT NOT NULL
);
CREATE INDEX workspace_bindings_by_caller ON workspace_bindings (caller_id, used_at);

CREATE TABLE workspace_entries (
  state_key TEXT NOT NULL,
  -- note, decision, plan or checkpoint
  kind      TEXT NOT NULL,
  place     BIGINT NOT NULL,
  entry     TEXT NOT NULL,
  PRIMARY KEY (state_key, kind, place)
);

CREATE TABLE memory_projects (
  project    TEXT PRIMARY KEY,
  -- It only rises, so that a gateway can tell which rows its index lacks.
  last_place BIGINT NOT NULL,
  items      BIGINT NOT NULL,
  bytes      BIGINT NOT NULL,
  -- It rises when items go that had not expired, so that every index drops them.
  forgettings BIGINT NOT NULL
);

CREATE TABLE memories (
  project    TEXT NOT NULL,
  place      BIGINT NOT NULL,
  id         TEXT NOT NULL,
  kind       TEXT NOT NULL,
  session_id TEXT NOT NULL,
  bytes      BIGINT NOT NULL,
  -- The largest BIGINT for an item that is kept for good.
  expires_at BIGINT NOT NULL,
  item       TEXT NOT NULL,
  PRIMARY KEY (project, place),
  UNIQUE (project, id)
);
CREATE INDEX memories_by_expiry ON memories (project, expires_at);
