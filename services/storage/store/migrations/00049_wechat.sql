-- +goose Up
-- The site's WeChat service account. Its followers are the readers of its partner.
CREATE TABLE wechat_account (
    singleton     INTEGER PRIMARY KEY CHECK (singleton = 1),
    partner_id    BIGINT NOT NULL REFERENCES partners (id) ON DELETE CASCADE,
    credentials   BYTEA NOT NULL, -- the app id and the secret, encrypted
    template_id   TEXT NOT NULL,  -- empty for no reminders
    wording       TEXT NOT NULL,
    remind_hour   INTEGER NOT NULL,
    daily_limit   INTEGER NOT NULL,
    -- What the servers that send reminders share.
    sending_until BIGINT NOT NULL DEFAULT 0, -- the lease of the one that is sending
    paused_until  BIGINT NOT NULL DEFAULT 0,
    quota_day     INTEGER NOT NULL DEFAULT 0,
    quota_used    INTEGER NOT NULL DEFAULT 0,
    restored_at   BIGINT NOT NULL DEFAULT 0
);

-- Each campaign's latest round of reminders.
CREATE TABLE wechat_rounds (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    partner_id  BIGINT NOT NULL REFERENCES partners (id) ON DELETE CASCADE,
    progress    TEXT NOT NULL -- JSON
);

ALTER TABLE reader_links ADD COLUMN reminded_on INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reader_links ADD COLUMN reminding_since BIGINT NOT NULL DEFAULT 0; -- while nobody knows whether WeChat took the reminder
ALTER TABLE reader_links ADD COLUMN unreached TEXT NOT NULL DEFAULT '';        -- why the last reminder didn't arrive
