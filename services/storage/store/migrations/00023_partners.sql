-- A partner is an organisation with an app. Its keys, in any campaign, share its readers' links.
CREATE TABLE partners (
    id           SERIAL_KEY,
    name         TEXT NOT NULL,
    reader_scope TEXT NOT NULL UNIQUE, -- hashed with each reader's id
    created_at   BIGINT NOT NULL
);

-- Keys of one name have shared their links so far, and the stored hashes are of that name.
INSERT INTO partners (name, reader_scope, created_at)
SELECT name, name, min(created_at)
FROM (SELECT name, created_at FROM partner_keys UNION ALL SELECT partner, linked_at FROM reader_links) named
GROUP BY name ORDER BY 3;

ALTER TABLE partner_keys ADD COLUMN partner_id BIGINT REFERENCES partners (id);
UPDATE partner_keys SET partner_id = (SELECT id FROM partners WHERE reader_scope = partner_keys.name);
DROP INDEX partner_keys_by_name;
ALTER TABLE partner_keys DROP COLUMN name;

ALTER TABLE reader_links ADD COLUMN partner_id BIGINT REFERENCES partners (id);
UPDATE reader_links SET partner_id = (SELECT id FROM partners WHERE reader_scope = reader_links.partner);
ALTER TABLE reader_links DROP COLUMN partner;

-- for PostgreSQL
ALTER TABLE partner_keys ALTER COLUMN partner_id SET NOT NULL;
ALTER TABLE reader_links ALTER COLUMN partner_id SET NOT NULL;
