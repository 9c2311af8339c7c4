package store

import (
	"context"
	"database/sql"
)

// statementCache caches prepared statements across SQLite's write transactions, since parsing a check-in's statements costs more than
// running them. A nil value asks for the statement to be prepared before the next transaction: the pool can't do so while a
// transaction has its only connection.
type statementCache map[string]*sql.Stmt

// prepareWanted prepares the statements that earlier transactions asked for.
func (cache statementCache) prepareWanted(ctx context.Context, pool *sql.DB) {
	for query, statement := range cache {
		if statement != nil {
			continue
		}
		var err error
		if cache[query], err = pool.PrepareContext(ctx, query); err != nil {
			delete(cache, query) // the transaction that needs it will meet the error itself
		}
	}
}

// cachingTx is a transaction that takes its prepared statements from cache when it can.
type cachingTx struct {
	*sql.Tx
	cache statementCache // nil for PostgreSQL
}

func (tx cachingTx) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := tx.cache[query]; statement != nil {
		return tx.StmtContext(ctx, statement), nil
	}
	if tx.cache != nil {
		tx.cache[query] = nil
	}
	return tx.Tx.PrepareContext(ctx, query)
}
