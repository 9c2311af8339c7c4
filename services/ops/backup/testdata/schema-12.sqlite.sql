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
INSERT INTO "audit_log" VALUES(1,1796875200000,'command line','staff_reset',0,0,'admin@example.com');
INSERT INTO "audit_log" VALUES(2,1796875200000,'admin@example.com','staff_password',0,0,'');
INSERT INTO "audit_log" VALUES(3,1796875200000,'command line','site_settings',0,0,'');
INSERT INTO "audit_log" VALUES(4,1796875200000,'command line','root_file_save',0,0,'MP_verify_invented.txt');
INSERT INTO "audit_log" VALUES(5,1796875200000,'command line','campaign_create',1,0,'ended');
INSERT INTO "audit_log" VALUES(6,1796875200000,'command line','import_roster',1,0,'new 4, changed 0, moved 0');
INSERT INTO "audit_log" VALUES(7,1796875200000,'command line','import_checkins',1,0,'new 7');
INSERT INTO "audit_log" VALUES(8,1796875200000,'command line','results_announce',1,0,'2026-12-12');
INSERT INTO "audit_log" VALUES(9,1796875200000,'command line','tier_add',1,0,'金奖 (students, rank 2)');
INSERT INTO "audit_log" VALUES(10,1796875200000,'command line','tier_ties',1,0,'金奖 (students, rank 2): lots');
INSERT INTO "audit_log" VALUES(11,1796875200000,'command line','draw_fix',1,0,'37dd08d386df21d32db9cef76a67d66da8b2d87e1dcfa02d5553497762c59f60 虚构的收盘点位');
INSERT INTO "audit_log" VALUES(12,1796886000000,'command line','draw_seed',1,0,'37dd08d386df21d32db9cef76a67d66da8b2d87e1dcfa02d5553497762c59f60 3412.07');
INSERT INTO "audit_log" VALUES(13,1796886000000,'command line','results_confirm',1,0,'winners 2, finishers 3, appeals until 2026-12-12');
INSERT INTO "audit_log" VALUES(14,1796886000000,'command line','campaign_create',2,0,'read');
INSERT INTO "audit_log" VALUES(15,1796886000000,'command line','import_roster',2,0,'new 3, changed 0, moved 0');
INSERT INTO "audit_log" VALUES(16,1796886000000,'command line','import_checkins',2,0,'new 3');
INSERT INTO "audit_log" VALUES(17,1796886000000,'admin@example.com','invite_teacher',2,0,'teacher@example.com · 虚构三小 1班');
INSERT INTO "audit_log" VALUES(18,1796886000000,'command line','task_saved',2,0,'2026-12-11');
INSERT INTO "audit_log" VALUES(19,1796886000000,'command line','add_webhook',2,0,'#1 127.0.0.1:45261 claim.created');
INSERT INTO "audit_log" VALUES(20,1796886000000,'command line','reward_add',2,0,'#1 书签: stock=5 cost=30 per_student=1 min_days=0 min_run=0');
INSERT INTO "audit_log" VALUES(21,1796886000000,'command line','claim_handed_over',2,7,'#2 书签');
INSERT INTO "audit_log" VALUES(22,1796886000000,'admin@example.com','correct_disqualify',2,6,'');
INSERT INTO "audit_log" VALUES(23,1796886000000,'command line','create_partner_key',2,0,'虚构应用');
CREATE TABLE audit_reasons (
    audit_id   BIGINT PRIMARY KEY REFERENCES audit_log (id),
    student_id BIGINT NOT NULL REFERENCES students (id) ON DELETE CASCADE,
    reason     TEXT NOT NULL
);
INSERT INTO "audit_reasons" VALUES(22,6,'虚构的理由');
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
, make_ups INTEGER NOT NULL DEFAULT 0, joining TEXT NOT NULL DEFAULT 'roster', publishing TEXT NOT NULL DEFAULT 'live', frozen_at BIGINT NOT NULL DEFAULT 0, min_enrolment INTEGER NOT NULL DEFAULT 20, frame_origins TEXT NOT NULL DEFAULT '', appeal_until INTEGER NOT NULL DEFAULT 0, finish_days INTEGER NOT NULL DEFAULT 0, results_id BIGINT NOT NULL DEFAULT 0, final_at BIGINT NOT NULL DEFAULT 0, purged_at BIGINT NOT NULL DEFAULT 0);
INSERT INTO "campaigns" VALUES(1,'ended','每日阅读','Asia/Shanghai',20788,20789,0,1440,10,0,0,'keep','',200,100,'c2301f',10,4,0,'roster','live',0,1,'',20799,0,1,1796886000000,0);
INSERT INTO "campaigns" VALUES(2,'read','每日阅读','Asia/Shanghai',20788,20818,0,1440,10,0,0,'keep','',200,100,'c2301f',5,5,0,'roster','live',0,20,'',0,0,0,0,0);
CREATE TABLE changes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL,
    student_id  BIGINT NOT NULL,
    at          BIGINT NOT NULL
);
INSERT INTO "changes" VALUES(6,2,5,1796886000000);
CREATE TABLE claims (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    reward_id  BIGINT NOT NULL REFERENCES rewards (id) ON DELETE CASCADE,
    student_id BIGINT REFERENCES students (id) ON DELETE SET NULL,
    seq        INTEGER NOT NULL, -- counts the student's claims of this reward from 0
    code       TEXT NOT NULL UNIQUE,
    cost       BIGINT NOT NULL,
    status     TEXT NOT NULL,
    claimed_at BIGINT NOT NULL,
    settled_at BIGINT NOT NULL DEFAULT 0,
    UNIQUE (student_id, reward_id, seq)
);
INSERT INTO "claims" VALUES(1,1,5,0,'3479EMGP',30,'claimed',1796886000000,0);
INSERT INTO "claims" VALUES(2,1,NULL,0,'JKTRYCMC',30,'handed_over',1796886000000,1796886000000);
CREATE TABLE draws (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id  BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    fixed_at     BIGINT NOT NULL,
    candidates   TEXT NOT NULL,
    hash         TEXT NOT NULL,
    source       TEXT NOT NULL, -- names the public value
    known_at     BIGINT NOT NULL,
    seed         TEXT NOT NULL DEFAULT '',
    withdrawn_at BIGINT NOT NULL DEFAULT 0
);
INSERT INTO "draws" VALUES(1,1,1796875200000,'# students 20: the first 1 of 2 are in the top 2
students 20 ccbef5e17160066b
students 20 f3947a4d98d5c82b
','37dd08d386df21d32db9cef76a67d66da8b2d87e1dcfa02d5553497762c59f60','虚构的收盘点位',1796886000000,'3412.07',0);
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
INSERT INTO "goose_db_version" VALUES(3,2,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(4,3,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(5,4,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(6,5,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(7,6,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(8,7,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(9,8,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(10,9,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(11,10,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(12,11,1,'2026-12-25 23:41:36');
INSERT INTO "goose_db_version" VALUES(13,12,1,'2026-12-25 23:41:36');
CREATE TABLE grants (
    staff_id  BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    school_id BIGINT NOT NULL REFERENCES schools (id) ON DELETE CASCADE,
    class     TEXT NOT NULL,
    PRIMARY KEY (staff_id, school_id, class)
);
INSERT INTO "grants" VALUES(2,3,'1班');
CREATE TABLE import_chunks (
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    body      BYTEA NOT NULL,
    PRIMARY KEY (import_id, position)
);
INSERT INTO "import_chunks" VALUES(5,0,X'427F030101054368756E6B01FF800001040105416464656401FF840001074368616E67656401FF840001054D6F7665730102000108417474656D70747301FF8A0000001EFF830201010F5B5D73746F72652E53747564656E7401FF840001FF820000FFDEFF810301010753747564656E7401FF8200010F01024944010400010A43616D706169676E494401040001085363686F6F6C494401040001065363686F6F6C010C000105436C617373010C0001064E756D626572010C00010A4E756D62657248617368010C0001044E616D65010C00010A5365616C6564436F6465010A00010E53657373696F6E56657273696F6E010400010B436F6E73656E7465644174010400010A5075626C69634E616D65010200010C4469737175616C6966696564010200010A5369676E6564496E417401040001084A6F696E6564417401040000001CFF890201010D5B5D73746F72652E456E74727901FF8A0001FF86000065FF8503010105456E74727901FF860001070105456E74727901FF8800010953747564656E74494401040001064D61646541740104000106536F7572636501040001074172726976616C0104000107537461666649440104000106526561736F6E010C0000004DFF8703010105456E74727901FF880001060103446179010400010353657101040001044B696E64010400010553636F72650104000105566F696473010400010853746F726564417401040000003BFF800101040CE8999AE69E84E4B889E5B08F010432E78FAD010231310209E5ADA6E7949FE5A3AC0110AEF7CA228993E02EBE5A391FDF5BEADE0000');
CREATE TABLE imports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    started_at  BIGINT NOT NULL,
    committed   BOOLEAN NOT NULL DEFAULT FALSE
);
INSERT INTO "imports" VALUES(5,2,1796886000000,1);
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
, made_by BIGINT NOT NULL DEFAULT 0);
INSERT INTO "links" VALUES(X'7FEE1DE7B152EDAA10C0491BA1EACBFE12EBC8DE3B67F0026833897399963762','teacher@example.com',0,1797145200000,1);
CREATE TABLE partner_keys (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name        TEXT NOT NULL,
    hash        BYTEA NOT NULL UNIQUE,
    ending      TEXT NOT NULL, -- the last few characters, to tell keys apart
    created_at  BIGINT NOT NULL,
    revoked_at  BIGINT NOT NULL DEFAULT 0
);
INSERT INTO "partner_keys" VALUES(1,2,'虚构应用',X'E12389D305189EBA2A6AD326EA68D5B6A8712309AC6F998C442C783CE4127F0C','WVW3',1796886000000,0);
CREATE TABLE partner_replies (
    key_id          BIGINT NOT NULL REFERENCES partner_keys (id) ON DELETE CASCADE,
    idempotency_key TEXT NOT NULL,
    request_hash    BYTEA NOT NULL,
    created_at      BIGINT NOT NULL,
    reply           TEXT NOT NULL,
    PRIMARY KEY (key_id, idempotency_key)
);
INSERT INTO "partner_replies" VALUES(1,'invented-1',X'3588275331F1B50A777F050957339286999E6965900A1F77D4BCCEF28CDF0553',1796886000000,'{"day":"2026-12-10","results":[{"result":"accepted"}]}');
CREATE TABLE placings (
    results_id BIGINT NOT NULL REFERENCES results (id) ON DELETE CASCADE,
    board      TEXT NOT NULL,
    member_id  BIGINT NOT NULL,
    school_id  BIGINT NOT NULL,
    rank       BIGINT NOT NULL,
    score      BIGINT NOT NULL,
    days       INTEGER NOT NULL,
    finisher   BOOLEAN NOT NULL,
    tier_id    BIGINT NOT NULL,
    PRIMARY KEY (results_id, board, member_id)
) WITHOUT ROWID;
INSERT INTO "placings" VALUES(1,'per-student',1,1,1,3000,0,0,0);
INSERT INTO "placings" VALUES(1,'per-student',2,2,2,1500,0,0,0);
INSERT INTO "placings" VALUES(1,'schools',1,1,1,60,0,0,0);
INSERT INTO "placings" VALUES(1,'schools',2,2,2,30,0,0,0);
INSERT INTO "placings" VALUES(1,'students',1,1,1,40,2,1,1);
INSERT INTO "placings" VALUES(1,'students',2,2,2,20,2,1,1);
INSERT INTO "placings" VALUES(1,'students',3,1,2,20,2,1,0);
INSERT INTO "placings" VALUES(1,'students',4,2,4,10,1,0,0);
CREATE TABLE result_tables (
    results_id BIGINT NOT NULL REFERENCES results (id) ON DELETE CASCADE,
    slot       TEXT NOT NULL,
    leaders    TEXT NOT NULL,
    holders    TEXT NOT NULL,
    schools    TEXT NOT NULL,
    PRIMARY KEY (results_id, slot)
);
INSERT INTO "result_tables" VALUES(1,'overall','[[1,40],[2,20],[3,20],[4,10]]','{"10":1,"20":2,"40":1}','{"1":60,"2":30}');
INSERT INTO "result_tables" VALUES(1,'2026-12-01','[[1,20],[2,10],[3,10],[4,10]]','{"10":3,"20":1}','{"1":30,"2":20}');
INSERT INTO "result_tables" VALUES(1,'2026-12-02','[[1,20],[2,10],[3,10]]','{"10":2,"20":1}','{"1":30,"2":10}');
INSERT INTO "result_tables" VALUES(1,'2026-W49','[[1,40],[2,20],[3,20],[4,10]]','{"10":1,"20":2,"40":1}','{"1":60,"2":30}');
INSERT INTO "result_tables" VALUES(1,'2026-12','[[1,40],[2,20],[3,20],[4,10]]','{"10":1,"20":2,"40":1}','{"1":60,"2":30}');
INSERT INTO "result_tables" VALUES(1,'checkins','null','{"1":1,"2":3}','{"1":4,"2":3}');
INSERT INTO "result_tables" VALUES(1,'participants','null','{"1":4}','{"1":2,"2":2}');
CREATE TABLE results (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    made_at     BIGINT NOT NULL
);
INSERT INTO "results" VALUES(1,1,1796886000000);
CREATE TABLE reward_pictures (
    reward_id BIGINT PRIMARY KEY REFERENCES rewards (id) ON DELETE CASCADE,
    file      BYTEA NOT NULL
);
INSERT INTO "reward_pictures" VALUES(1,X'89504E470D0A1A0A0000000D49484452000000010000000108000000003A7E9B550000000E49444154789C626200040000FFFF00060003FAD059AE0000000049454E44AE426082');
CREATE TABLE rewards (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    title       TEXT NOT NULL,
    stock       INTEGER NOT NULL,           -- in all, the claimed included
    claimed     INTEGER NOT NULL DEFAULT 0, -- counts the claims that aren't cancelled
    per_student INTEGER NOT NULL,
    cost        BIGINT NOT NULL,
    min_days    INTEGER NOT NULL,
    min_run     INTEGER NOT NULL,
    opens_at    BIGINT NOT NULL,
    withdrawn   BOOLEAN NOT NULL DEFAULT FALSE,
    picture_tag TEXT NOT NULL DEFAULT '',
    CHECK (claimed BETWEEN 0 AND stock)
);
INSERT INTO "rewards" VALUES(1,2,'书签',5,2,1,30,0,0,0,0,'85262c63da8b');
CREATE TABLE root_files (
    name    TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
INSERT INTO "root_files" VALUES('MP_verify_invented.txt','invented');
CREATE TABLE roster_uploads (
    id         TEXT NOT NULL,
    position   INTEGER NOT NULL,
    staff_id   BIGINT NOT NULL REFERENCES staff (id) ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    body       BYTEA NOT NULL,
    PRIMARY KEY (id, position)
);
INSERT INTO "roster_uploads" VALUES('71a786f63cf538088fa4f7b53662f34154f4349c1822fee48cee66abc7e4db39',0,1,1796886000000,X'3FA1C958E15ED6E98022B5296E417601E284DD6270B66623D3EEF2A1A9DB9741146F48B2B8AFBB9F6DB57F12AE0E8840B0C809F6138ABD0115');
CREATE TABLE schools (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    name        TEXT NOT NULL, district TEXT NOT NULL DEFAULT '', join_version BIGINT NOT NULL DEFAULT 1, locked_enrolment BIGINT NOT NULL DEFAULT 0,
    UNIQUE (campaign_id, name)
);
INSERT INTO "schools" VALUES(1,1,'虚构一小','',1,2);
INSERT INTO "schools" VALUES(2,1,'虚构二小','',1,2);
INSERT INTO "schools" VALUES(3,2,'虚构三小','',1,0);
CREATE TABLE site_settings (
    singleton INTEGER PRIMARY KEY CHECK (singleton = 1),
    name      TEXT NOT NULL DEFAULT '',
    contact   TEXT NOT NULL DEFAULT '',
    privacy   TEXT NOT NULL DEFAULT '',
    icp       TEXT NOT NULL DEFAULT '',
    police    TEXT NOT NULL DEFAULT '', -- the public-security filing number
    logo_tag  TEXT NOT NULL DEFAULT '', -- changes with the logo; empty if there is none
    logo      BYTEA
);
INSERT INTO "site_settings" VALUES(1,'虚构日报','desk@example.com','Invented: it''s "quoted",
with a \ and <b>.','','','85262c63da8b',X'89504E470D0A1A0A0000000D49484452000000010000000108000000003A7E9B550000000E49444154789C626200040000FFFF00060003FAD059AE0000000049454E44AE426082');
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
, signed_in_at BIGINT NOT NULL DEFAULT 0, joined_at BIGINT NOT NULL DEFAULT 0);
INSERT INTO "students" VALUES(1,1,1,'1班','1','','学生甲',X'68BD9100DBD0E8ABB3CC2A5462D02ECD',1,0,0,0,0,0);
INSERT INTO "students" VALUES(2,1,2,'1班','2','','学生乙',X'2272D55CD871F74912106CABE998E13C',1,0,0,0,0,0);
INSERT INTO "students" VALUES(3,1,1,'1班','3','','学生丙',X'81E4206616BB324D7A86D10FEABB4289',1,0,0,0,0,0);
INSERT INTO "students" VALUES(4,1,2,'1班','4','','学生丁',X'C835FCF9B1A22BDC0543AF3E9F12BDDF',1,0,0,0,0,0);
INSERT INTO "students" VALUES(5,2,3,'1班','1','','学生戊',X'4166B54C0F5F9518EE3BE9C1C21F0DEC',1,1796886000000,1,0,0,0);
INSERT INTO "students" VALUES(6,2,3,'1班','2','','学生己',X'F8212A936164E3A4326AB90C81E08D5C',1,1796886000000,1,1,0,0);
CREATE TABLE tasks (
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    day         INTEGER NOT NULL,
    body        TEXT NOT NULL,
    link        TEXT NOT NULL,
    -- A JSON array, so that one read by key gives the whole task.
    questions   TEXT NOT NULL,
    credits     BIGINT NOT NULL,
    attempts    INTEGER NOT NULL,
    PRIMARY KEY (campaign_id, day)
);
INSERT INTO "tasks" VALUES(2,20798,'读一首诗','','[{"prompt":"一加一等于几？","options":["一","二"],"right":"B"}]',2,2);
CREATE TABLE throttles (
    subject    BYTEA PRIMARY KEY,
    hits       INTEGER NOT NULL,
    expires_at BIGINT NOT NULL
);
INSERT INTO "throttles" VALUES(X'BDE15DF45D5854367499BEF53928258C1DC9A4C70249AA68C62C1DB9F50BFD26',1,1796886900000);
INSERT INTO "throttles" VALUES(X'618FA0A7E64E86B36272CFCD717D343A8093CE41895EE2A913B8A65E3337AED3',1,1796886900000);
CREATE TABLE tiers (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    board       TEXT NOT NULL,
    title       TEXT NOT NULL,
    measure     TEXT NOT NULL,
    bound       BIGINT NOT NULL, -- the last rank, or the least score
    ties        TEXT NOT NULL,
    winners     BIGINT NOT NULL DEFAULT 0, -- in the final results
    UNIQUE (campaign_id, board, measure, bound)
);
INSERT INTO "tiers" VALUES(1,1,'students','金奖','rank',2,'lots',2);
CREATE TABLE webhook_attempts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    delivery_id BIGINT NOT NULL REFERENCES webhook_deliveries (id) ON DELETE CASCADE,
    at          BIGINT NOT NULL,
    took        BIGINT NOT NULL,  -- milliseconds
    status      INTEGER NOT NULL, -- 0 if there was no reply
    fault       TEXT NOT NULL,    -- empty on success
    reply       TEXT NOT NULL     -- the start of its body
);
INSERT INTO "webhook_attempts" VALUES(1,1,1796886000000,0,200,'','ok');
INSERT INTO "webhook_attempts" VALUES(2,2,1796886000000,0,200,'','ok');
CREATE TABLE webhook_deliveries (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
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
INSERT INTO "webhook_deliveries" VALUES(1,1,'msg_E6YPSKSHKR3TBKQLZUPGYYK7N2','claim.created','{"type":"claim.created","timestamp":"2026-12-10T07:00:00Z","campaign":"read","data":{"claim_id":1,"reward_id":1,"school_id":3,"student_id":5}}',1796886000000,'delivered',1796886000000,0,1);
INSERT INTO "webhook_deliveries" VALUES(2,1,'msg_M4C74RYETZWRKKKLYQ65PIIGQK','claim.created','{"type":"claim.created","timestamp":"2026-12-10T07:00:00Z","campaign":"read","data":{"claim_id":2,"reward_id":1,"school_id":3,"student_id":7}}',1796886000000,'delivered',1796886000000,0,1);
CREATE TABLE webhook_endpoints (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign_id BIGINT NOT NULL REFERENCES campaigns (id) ON DELETE CASCADE,
    url         TEXT NOT NULL,
    events      TEXT NOT NULL,    -- types, separated by spaces
    salt        TEXT NOT NULL,    -- with the installation's secret, it yields the signing secret
    next_day    INTEGER NOT NULL, -- the first day whose end the endpoint has yet to be told of
    UNIQUE (campaign_id, url)
);
INSERT INTO "webhook_endpoints" VALUES(1,2,'https://partner.example/daka','claim.created','DPBSV45BNU2S52KSVCR5CO3AUK',20797);
CREATE INDEX students_by_campaign ON students (campaign_id, id);
CREATE INDEX students_by_class ON students (school_id, class, number);
CREATE INDEX entries_by_arrival ON entries (campaign_id, day, arrival);
CREATE INDEX grants_by_school ON grants (school_id);
CREATE INDEX audit_reasons_by_student ON audit_reasons (student_id);
CREATE INDEX audit_log_by_student ON audit_log (student_id, id);
CREATE UNIQUE INDEX partner_keys_by_name ON partner_keys (campaign_id, name) WHERE revoked_at = 0;
CREATE INDEX partner_replies_by_age ON partner_replies (created_at);
CREATE INDEX students_by_number ON students (school_id, lower(replace(number, ' ', '')));
CREATE INDEX rewards_by_campaign ON rewards (campaign_id, id);
CREATE INDEX claims_by_reward ON claims (reward_id, status);
CREATE INDEX webhook_deliveries_by_endpoint ON webhook_deliveries (endpoint_id, id);
CREATE INDEX webhook_deliveries_by_state ON webhook_deliveries (endpoint_id, state, due_at, id);
CREATE INDEX webhook_attempts_by_delivery ON webhook_attempts (delivery_id, id);
CREATE INDEX placings_by_tier ON placings (results_id, tier_id, rank, member_id) WHERE tier_id > 0;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',13);
INSERT INTO "sqlite_sequence" VALUES('audit_log',23);
INSERT INTO "sqlite_sequence" VALUES('staff',2);
INSERT INTO "sqlite_sequence" VALUES('campaigns',2);
INSERT INTO "sqlite_sequence" VALUES('imports',5);
INSERT INTO "sqlite_sequence" VALUES('schools',3);
INSERT INTO "sqlite_sequence" VALUES('students',7);
INSERT INTO "sqlite_sequence" VALUES('tiers',1);
INSERT INTO "sqlite_sequence" VALUES('draws',1);
INSERT INTO "sqlite_sequence" VALUES('results',1);
INSERT INTO "sqlite_sequence" VALUES('changes',6);
INSERT INTO "sqlite_sequence" VALUES('webhook_endpoints',1);
INSERT INTO "sqlite_sequence" VALUES('rewards',1);
INSERT INTO "sqlite_sequence" VALUES('claims',2);
INSERT INTO "sqlite_sequence" VALUES('webhook_deliveries',2);
INSERT INTO "sqlite_sequence" VALUES('webhook_attempts',2);
INSERT INTO "sqlite_sequence" VALUES('partner_keys',1);
COMMIT;
