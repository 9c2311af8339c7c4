-- What the reserves among a generation's seals were worked out under. It is empty if there are none.
ALTER TABLE sealings ADD COLUMN reserves TEXT NOT NULL DEFAULT '';
