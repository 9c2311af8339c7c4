package store

import (
	"context"
	"database/sql"
)

// keptStatements outlive SQLite's write transactions, since parsing a check-in's statements costs
// more than running them. A nil one is wanted: the pool can't prepare it while a transaction has its one connection.
type keptStatements map[string]*sql.Stmt

func (kept keptStatements) prepareWanted(ctx context.Context, pool *sql.DB) {
	for query, statement := range kept {
		if statement != nil {
			continue
		}
		var err error
		if kept[query], err = pool.PrepareContext(ctx, query); err != nil {
			delete(kept, query) // the transaction that needs it will meet the error itself
		}
	}
}

type reusingTx struct {
	*sql.Tx
	kept keptStatements // nil for PostgreSQL
}

func (tx reusingTx) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := tx.kept[query]; statement != nil {
		return tx.StmtContext(ctx, statement), nil
	}
	if tx.kept != nil {
		tx.kept[query] = nil
	}
	return tx.Tx.PrepareContext(ctx, query)
}
