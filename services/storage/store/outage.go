package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var (
	// The SQLSTATE classes of connection, rollback, resource, shutdown and I/O failures.
	postgresOutages = []string{"08", "40", "53", "57", "58"}
	sqliteOutages   = []int{codes.SQLITE_BUSY, codes.SQLITE_READONLY, codes.SQLITE_IOERR, codes.SQLITE_FULL, codes.SQLITE_CANTOPEN}
	lostConnections = []error{context.DeadlineExceeded, driver.ErrBadConn, sql.ErrConnDone, pgconn.ErrConnClosed, io.ErrUnexpectedEOF}
)

// IsOutage reports whether err comes from a database that is unreachable, slow or full, rather than
// from a fault in the program. The same request may succeed later.
func IsOutage(err error) bool {
	const readOnly, idleTooLong, primaryCode = "25006", "25P03", 0xff
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code == readOnly || failure.Code == idleTooLong || slices.Contains(postgresOutages, failure.Code[:2])
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		return slices.Contains(sqliteOutages, failure.Code()&primaryCode)
	}
	_, network := errors.AsType[*net.OpError](err)
	return network || slices.ContainsFunc(lostConnections, func(lost error) bool { return errors.Is(err, lost) })
}
