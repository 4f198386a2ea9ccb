-- A released migration never changes: add the next one. Each runs as it stands on SQLite and on PostgreSQL.
-- Times are Unix seconds. Amounts are exact decimals as text, in the watch's currency.

CREATE TABLE watches (
  id TEXT PRIMARY KEY,
  -- The name of the API key, or '' where there are no keys.
  owner TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  -- JSON, as POST /v1/watches takes it.
  definition TEXT NOT NULL,
  currency TEXT,
  -- Rises with every change, so that a check that began before a change is not stored after it.
  revision BIGINT NOT NULL,
  -- JSON: what the alert rules remember.
  memory TEXT NOT NULL,
  -- JSON: the best offer of the last check, as a search shows it.
  best TEXT,
  problem TEXT,
  last_point BIGINT NOT NULL,
  checked_at BIGINT,
  -- NULL while the watch is paused.
  next_check_at BIGINT,
  leased_until BIGINT NOT NULL
);
CREATE INDEX watches_by_owner ON watches (owner, created_at);
CREATE INDEX watches_by_turn ON watches (next_check_at, leased_until);

CREATE TABLE points (
  watch_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
  -- Rises with time within one watch, and is never used again.
  number BIGINT NOT NULL,
  observed_at BIGINT NOT NULL,
  -- The retailer's name, or the address of one of the watch's pages.
  source TEXT NOT NULL,
  retailer TEXT NOT NULL,
  offer_id TEXT,
  state TEXT NOT NULL,
  total TEXT,
  assumed TEXT,
  -- Near the total plus what is assumed, for ordering only. NULL unless the price is believed.
  sort_key DOUBLE PRECISION,
  PRIMARY KEY (watch_id, number)
);
CREATE INDEX points_by_source ON points (watch_id, source, observed_at, number);
CREATE INDEX points_by_total ON points (watch_id, sort_key, observed_at) WHERE sort_key IS NOT NULL;

-- An alert outlives its watch, and holds all that its channels send.
CREATE TABLE alerts (
  id TEXT PRIMARY KEY,
  -- The order in which alerts were decided.
  number BIGINT NOT NULL UNIQUE,
  owner TEXT NOT NULL,
  watch_id TEXT NOT NULL,
  type TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  title TEXT NOT NULL,
  message TEXT NOT NULL,
  link TEXT,
  -- JSON: the `data` of a webhook.
  data TEXT NOT NULL
);
CREATE INDEX alerts_by_owner ON alerts (owner, number);

CREATE TABLE deliveries (
  alert_number BIGINT NOT NULL REFERENCES alerts (number) ON DELETE CASCADE,
  channel TEXT NOT NULL,
  -- The watch or source that the alert is about. A channel gets the alerts of one subject in order.
  subject TEXT NOT NULL,
  state TEXT NOT NULL,
  attempts BIGINT NOT NULL,
  attempted_at BIGINT,
  -- NULL unless it is pending. While it is being sent, this is the end of the sender's lease.
  next_attempt_at BIGINT,
  error TEXT,
  PRIMARY KEY (alert_number, channel)
);
CREATE INDEX deliveries_by_turn ON deliveries (channel, next_attempt_at) WHERE next_attempt_at IS NOT NULL;
CREATE INDEX deliveries_by_subject ON deliveries (channel, subject, alert_number) WHERE next_attempt_at IS NOT NULL;

-- The watches that have found a source broken, until one of them finds it working.
CREATE TABLE outages (
  source TEXT NOT NULL,
  -- One row for each of the watch's channels, and one with '' for its owner's list of alerts.
  channel TEXT NOT NULL,
  owner TEXT NOT NULL,
  watch_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
  PRIMARY KEY (source, channel, owner, watch_id)
);
CREATE INDEX outages_by_watch ON outages (watch_id);
