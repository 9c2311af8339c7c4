ALTER TABLE webhook_endpoints ADD COLUMN gone BOOLEAN NOT NULL DEFAULT FALSE; -- it answered 410
ALTER TABLE webhook_endpoints ADD COLUMN paused_until BIGINT NOT NULL DEFAULT 0; -- as its Retry-After asked
