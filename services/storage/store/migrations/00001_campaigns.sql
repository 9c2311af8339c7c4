-- One text serves SQLite and PostgreSQL: dialect.go fills in SERIAL_KEY and CLUSTERED.
-- Instants are Unix milliseconds, and days count from 1970-01-01.

CREATE TABLE installation (
    singleton   INTEGER PRIMARY KEY CHECK (singleton = 1),
    id          TEXT NOT NULL,
    fingerprint BYTEA NOT NULL, -- tells whether a process holds the right secret
    base_url    TEXT NOT NULL DEFAULT ''
);

CREATE TABLE campaigns (
    id              SERIAL_KEY,
    slug            TEXT NOT NULL UNIQUE,
    title           TEXT NOT NULL,
    zone            TEXT NOT NULL,
    first_day       INTEGER NOT NULL,
    last_day        INTEGER NOT NULL,
    opens           INTEGER NOT NULL,
    closes          INTEGER NOT NULL,
    base_credits    BIGINT NOT NULL,
    bonus_every     INTEGER NOT NULL,
    bonus_credits   BIGINT NOT NULL,
    missed_day      TEXT NOT NULL,
    excused         TEXT NOT NULL, -- dates, separated by spaces
    student_rows    INTEGER NOT NULL,
    school_rows     INTEGER NOT NULL,
    accent          TEXT NOT NULL,
    revision        BIGINT NOT NULL DEFAULT 1, -- rises when public pages must be made anew
    roster_revision BIGINT NOT NULL DEFAULT 1  -- rises when a planned import would be out of date
);

-- What the board store must hold if it has lost nothing.
CREATE TABLE board_states (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    requests    BIGINT NOT NULL DEFAULT 0, -- counts the rebuilds asked for
    generation  BIGINT NOT NULL DEFAULT 0, -- the fencing token of the latest rebuild
    sequence    BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE schools (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    UNIQUE (campaign_id, name)
);

CREATE TABLE students (
    id              SERIAL_KEY,
    campaign_id     BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    school_id       BIGINT NOT NULL REFERENCES schools (id),
    class           TEXT NOT NULL,
    number          TEXT NOT NULL,
    number_hash     TEXT NOT NULL, -- of a national ID, whose last four are all that number holds
    name            TEXT NOT NULL,
    sealed_code     BYTEA NOT NULL UNIQUE,
    session_version BIGINT NOT NULL DEFAULT 1,
    consented_at    BIGINT NOT NULL DEFAULT 0,
    public_name     BOOLEAN NOT NULL DEFAULT FALSE,
    disqualified    BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX students_by_campaign ON students (campaign_id, id);
CREATE INDEX students_by_class ON students (school_id, class, number);

-- The ledger. Rows are only added, until their student is deleted.
CREATE TABLE entries (
    student_id  BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    seq         INTEGER NOT NULL,
    kind        INTEGER NOT NULL,
    score       INTEGER NOT NULL,
    voids       INTEGER NOT NULL,
    stored_at   BIGINT NOT NULL,
    made_at     BIGINT NOT NULL,
    campaign_id BIGINT NOT NULL,
    source      INTEGER NOT NULL,
    arrival     INTEGER NOT NULL, -- "today's Nth", on the entry that checked the day in
    staff_id    BIGINT NOT NULL,
    reason      TEXT NOT NULL,
    PRIMARY KEY (student_id, day, seq)
) CLUSTERED;
CREATE INDEX entries_by_arrival ON entries (campaign_id, day, arrival);

CREATE TABLE arrivals (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    latest      INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, day)
) CLUSTERED;

-- One row for each change that the boards don't show yet.
CREATE TABLE changes (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL,
    student_id  BIGINT NOT NULL,
    at          BIGINT NOT NULL
);

CREATE TABLE imports (
    id          SERIAL_KEY,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    started_at  BIGINT NOT NULL,
    committed   BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE import_chunks (
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    body      BYTEA NOT NULL,
    PRIMARY KEY (import_id, position)
);

CREATE TABLE staff (
    id              SERIAL_KEY,
    email           TEXT NOT NULL UNIQUE,
    password_hash   TEXT NOT NULL,
    administrator   BOOLEAN NOT NULL,
    session_version BIGINT NOT NULL DEFAULT 1
);

-- One-time links. An empty email marks the link that sets up the first administrator.
CREATE TABLE links (
    token_hash    BYTEA PRIMARY KEY,
    email         TEXT NOT NULL,
    administrator BOOLEAN NOT NULL,
    expires_at    BIGINT NOT NULL
);

CREATE TABLE throttles (
    subject    BYTEA PRIMARY KEY,
    hits       INTEGER NOT NULL,
    expires_at BIGINT NOT NULL
);

CREATE TABLE audit_log (
    id          SERIAL_KEY,
    at          BIGINT NOT NULL,
    actor       TEXT NOT NULL,
    action      TEXT NOT NULL,
    campaign_id BIGINT NOT NULL,
    student_id  BIGINT NOT NULL,
    detail      TEXT NOT NULL
);
