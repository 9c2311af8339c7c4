-- What the spares among a generation's seals were worked out under. It is empty if there are none.
ALTER TABLE sealings ADD COLUMN spares TEXT NOT NULL DEFAULT '';
