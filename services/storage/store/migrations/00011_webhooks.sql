CREATE TABLE webhook_endpoints (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    url         TEXT NOT NULL,
    events      TEXT NOT NULL,    -- types, separated by spaces
    salt        TEXT NOT NULL,    -- with the installation's secret, it yields the signing secret
    next_day    INTEGER NOT NULL, -- the first day whose end the endpoint has yet to be told of
    UNIQUE (campaign_id, url)
);

-- One event for one endpoint. A payload names no student.
CREATE TABLE webhook_deliveries (
    id          SERIAL_KEY,
    endpoint_id BIGINT NOT NULL REFERENCES webhook_endpoints (id) ON DELETE CASCADE,
    message_id  TEXT NOT NULL,
    event       TEXT NOT NULL,
    payload     TEXT NOT NULL,
    created_at  BIGINT NOT NULL,
    state       TEXT NOT NULL DEFAULT 'pending',
    due_at      BIGINT NOT NULL,            -- the next attempt or the end of a lease; once settled, when that was
    failures    INTEGER NOT NULL DEFAULT 0, -- since it was last resent
    lease       BIGINT NOT NULL DEFAULT 0   -- only the holder of the latest one may change the state
);
CREATE INDEX webhook_deliveries_by_endpoint ON webhook_deliveries (endpoint_id, id);
CREATE INDEX webhook_deliveries_by_state ON webhook_deliveries (endpoint_id, state, due_at, id);

CREATE TABLE webhook_attempts (
    id          SERIAL_KEY,
    delivery_id BIGINT NOT NULL REFERENCES webhook_deliveries (id) ON DELETE CASCADE,
    at          BIGINT NOT NULL,
    took        BIGINT NOT NULL,  -- milliseconds
    status      INTEGER NOT NULL, -- 0 if there was no reply
    fault       TEXT NOT NULL,    -- empty on success
    reply       TEXT NOT NULL     -- the start of its body
);
CREATE INDEX webhook_attempts_by_delivery ON webhook_attempts (delivery_id, id);
