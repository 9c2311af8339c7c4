-- A row for each time that students' sign-ins were ended. Servers only watch whether there are more.
CREATE TABLE revocations (
    id SERIAL_KEY
);
