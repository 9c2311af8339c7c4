-- +goose Up
CREATE TABLE bank_questions (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    division    TEXT NOT NULL, -- empty for everyone
    content     TEXT NOT NULL  -- JSON, as in tasks.questions
);
CREATE INDEX bank_questions_by_campaign ON bank_questions (campaign_id, id);

-- A day's share of the bank. A division draws from its own questions of that day, and from those for everyone.
CREATE TABLE dealt_questions (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    question_id BIGINT NOT NULL REFERENCES bank_questions (id) ON DELETE CASCADE,
    PRIMARY KEY (campaign_id, day, question_id)
);
CREATE INDEX dealt_questions_by_question ON dealt_questions (question_id, day);
