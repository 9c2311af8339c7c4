package store

import "context"

// KeepRequest stores a phone's copy of its request under a reader's hash, unless the request is gone or is kept already.
func (tx *Tx) KeepRequest(ctx context.Context, requestID int64, readerHash, encrypted []byte) error {
	return tx.exec(ctx, `
		INSERT INTO kept_requests (request_id, reader_hash, sealed_held) SELECT id, $2, $3 FROM join_requests WHERE id = $1
		ON CONFLICT DO NOTHING`, requestID, readerHash, encrypted)
}

// KeptRequests lists the encrypted copies of a reader's requests, the oldest first.
func (q Queries) KeptRequests(ctx context.Context, readerHash []byte) ([][]byte, error) {
	return all(ctx, q, singleColumn[[]byte], `SELECT sealed_held FROM kept_requests WHERE reader_hash = $1 ORDER BY request_id`, readerHash)
}

// IsRequestKept reports whether a request has a copy under a reader's hash.
func (q Queries) IsRequestKept(ctx context.Context, requestID int64) (bool, error) {
	return one(ctx, q, singleColumn[bool], `SELECT EXISTS (SELECT 1 FROM kept_requests WHERE request_id = $1)`, requestID)
}

// DropKeptRequest deletes the copy of a request, if there is one.
func (tx *Tx) DropKeptRequest(ctx context.Context, requestID int64) error {
	return tx.runNoted(ctx, RequestReleased, requestID)
}
