-- Invented data. Never edit this file: see README.md.
BEGIN TRANSACTION;
CREATE TABLE arrivals (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    latest      INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, day)
) WITHOUT ROWID;
INSERT INTO "arrivals" VALUES(1,20788,4);
INSERT INTO "arrivals" VALUES(1,20789,3);
INSERT INTO "arrivals" VALUES(2,20788,3);
INSERT INTO "arrivals" VALUES(2,20797,1);
CREATE TABLE audit_log (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    at          BIGINT NOT NULL,
    actor       TEXT NOT NULL,
    action      TEXT NOT NULL,
    campaign_id BIGINT NOT NULL,
    student_id  BIGINT NOT NULL,
    detail      TEXT NOT NULL
);
CREATE TABLE board_states (
    campaign_id BIGINT PRIMARY KEY REFERENCES campaigns (id) ON DELETE CASCADE,
    requests    BIGINT NOT NULL DEFAULT 0, -- counts the rebuilds asked for
    generation  BIGINT NOT NULL DEFAULT 0, -- the fencing token of the latest rebuild
    sequence    BIGINT NOT NULL DEFAULT 0
);
INSERT INTO "board_states" VALUES(1,1,1,8);
INSERT INTO "board_states" VALUES(2,1,1,18);
CREATE TABLE campaigns (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO "campaigns" VALUES(1,'ended','每日阅读','Asia/Shanghai',20788,20789,0,1440,10,0,0,'keep','',200,100,'c2301f',10,4);
INSERT INTO "campaigns" VALUES(2,'read','每日阅读','Asia/Shanghai',20788,20818,0,1440,10,0,0,'keep','',200,100,'c2301f',5,5);
CREATE TABLE changes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL,
    student_id  BIGINT NOT NULL,
    at          BIGINT NOT NULL
);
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
) WITHOUT ROWID;
INSERT INTO "entries" VALUES(1,20788,0,1,20,0,1796875200000,1796083200000,1,2,1,0,'');
INSERT INTO "entries" VALUES(1,20789,0,1,20,0,1796875200000,1796169600000,1,2,1,0,'');
INSERT INTO "entries" VALUES(2,20788,0,1,10,0,1796875200000,1796083200000,1,2,2,0,'');
INSERT INTO "entries" VALUES(2,20789,0,1,10,0,1796875200000,1796169600000,1,2,2,0,'');
INSERT INTO "entries" VALUES(3,20788,0,1,10,0,1796875200000,1796083200000,1,2,3,0,'');
INSERT INTO "entries" VALUES(3,20789,0,1,10,0,1796875200000,1796169600000,1,2,3,0,'');
INSERT INTO "entries" VALUES(4,20788,0,1,10,0,1796875200000,1796083200000,1,2,4,0,'');
INSERT INTO "entries" VALUES(5,20788,0,1,100,0,1796886000000,1796083200000,2,2,1,0,'');
INSERT INTO "entries" VALUES(5,20797,0,1,7,0,1796886000000,1796886000000,2,7,1,0,'');
INSERT INTO "entries" VALUES(6,20788,0,1,50,0,1796886000000,1796083200000,2,2,2,0,'');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2026-12-25 23:41:36');
CREATE TABLE import_chunks (
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    body      BYTEA NOT NULL,
    PRIMARY KEY (import_id, position)
);
CREATE TABLE imports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    started_at  BIGINT NOT NULL,
    committed   BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE TABLE installation (
    singleton   INTEGER PRIMARY KEY CHECK (singleton = 1),
    id          TEXT NOT NULL,
    fingerprint BYTEA NOT NULL, -- tells whether a process holds the right secret
    base_url    TEXT NOT NULL DEFAULT ''
);
INSERT INTO "installation" VALUES(1,'xclelfxr36',X'D0FCD539BDFCAA0F1649B5911D0481353355FD270A765C0964D5720CAF60DD68','');
CREATE TABLE links (
    token_hash    BYTEA PRIMARY KEY,
    email         TEXT NOT NULL,
    administrator BOOLEAN NOT NULL,
    expires_at    BIGINT NOT NULL
);
CREATE TABLE schools (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    UNIQUE (campaign_id, name)
);
INSERT INTO "schools" VALUES(1,1,'虚构一小');
INSERT INTO "schools" VALUES(2,1,'虚构二小');
INSERT INTO "schools" VALUES(3,2,'虚构三小');
CREATE TABLE staff (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    email           TEXT NOT NULL UNIQUE,
    password_hash   TEXT NOT NULL,
    administrator   BOOLEAN NOT NULL,
    session_version BIGINT NOT NULL DEFAULT 1
);
INSERT INTO "staff" VALUES(1,'admin@example.com','$argon2id$v=19$m=19456,t=2,p=1$+M19DmBDRcJNMlTMEvzZBw$5S02poQE5eO9Xe4tHIinm/xwAtXNk2p8paR+4o+Xodk',1,1);
INSERT INTO "staff" VALUES(2,'teacher@example.com','',0,1);
CREATE TABLE students (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO "students" VALUES(1,1,1,'1班','1','','学生甲',X'68BD9100DBD0E8ABB3CC2A5462D02ECD',1,0,0,0);
INSERT INTO "students" VALUES(2,1,2,'1班','2','','学生乙',X'2272D55CD871F74912106CABE998E13C',1,0,0,0);
INSERT INTO "students" VALUES(3,1,1,'1班','3','','学生丙',X'81E4206616BB324D7A86D10FEABB4289',1,0,0,0);
INSERT INTO "students" VALUES(4,1,2,'1班','4','','学生丁',X'C835FCF9B1A22BDC0543AF3E9F12BDDF',1,0,0,0);
INSERT INTO "students" VALUES(5,2,3,'1班','1','','学生戊',X'4166B54C0F5F9518EE3BE9C1C21F0DEC',1,1796886000000,1,0);
INSERT INTO "students" VALUES(6,2,3,'1班','2','','学生己',X'F8212A936164E3A4326AB90C81E08D5C',1,1796886000000,1,1);
CREATE TABLE throttles (
    subject    BYTEA PRIMARY KEY,
    hits       INTEGER NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE INDEX students_by_campaign ON students (campaign_id, id);
CREATE INDEX students_by_class ON students (school_id, class, number);
CREATE INDEX entries_by_arrival ON entries (campaign_id, day, arrival);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('campaigns',2);
INSERT INTO "sqlite_sequence" VALUES('schools',3);
INSERT INTO "sqlite_sequence" VALUES('students',6);
INSERT INTO "sqlite_sequence" VALUES('staff',2);
COMMIT;
