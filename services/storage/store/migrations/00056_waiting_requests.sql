-- +goose Up
-- Each new request counts its school's waiting ones by class, and looks its digits up among them.
CREATE INDEX join_requests_waiting ON join_requests (school_id, state, from_front_page, class, asked_at);
CREATE INDEX join_requests_by_digits ON join_requests (school_id, state, digits);
