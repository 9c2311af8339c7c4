//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/PuerkitoBio/goquery"

	"daka/services/core/bulk"
	"daka/services/platform/confirm"
	"daka/services/testkit/testenv"
)

// moment is a place in a node's work, as the start of a PostgreSQL trigger. A deferred one fires
// in a commit, which then succeeds although the node never hears of it.
type moment string

const (
	inCommit = ` DEFERRABLE INITIALLY DEFERRED FOR EACH ROW`

	checkingIn   moment = `AFTER INSERT OR UPDATE ON arrivals FOR EACH ROW`
	rebuildBegun moment = `AFTER UPDATE ON board_states` + inCommit + ` WHEN (NEW.generation > OLD.generation)`
	chunkStored  moment = `AFTER INSERT ON import_chunks` + inCommit
	chunkWritten moment = `AFTER DELETE ON import_chunks` + inCommit
)

// pauseAt calls cause, and pauses n, which must be the only node, at a moment. The database holds the
// node there until it is paused, so no machine is too quick or too slow for this.
func (f *fleet) pauseAt(n *node, at moment, cause func()) {
	f.t.Helper()
	conn, gate := f.connect(), rand.Int32()
	exec := func(format string, args ...any) {
		_, err := conn.Exec(f.t.Context(), fmt.Sprintf(format, args...))
		testenv.Must(f.t, err)
	}
	exec(`SELECT pg_advisory_lock(%[1]d);
		CREATE FUNCTION gate_%[1]d() RETURNS trigger LANGUAGE plpgsql
		    AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(%[1]d); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER gate_%[1]d %[2]s EXECUTE FUNCTION gate_%[1]d()`, gate, at)
	cause()
	f.load.await("the node reaches the moment", func() bool {
		return f.count(conn, fmt.Sprint(`SELECT count(*) FROM pg_locks WHERE NOT granted AND objid = `, gate)) > 0
	})
	n.Pause()
	exec(`SELECT pg_advisory_unlock(%d)`, gate)
	if strings.Contains(string(at), inCommit) {
		exec(`SELECT pg_advisory_xact_lock(%d)`, gate) // waits until the commit is over
	}
	testenv.Must(f.t, conn.Close(f.t.Context()))
}

func (f *fleet) pauseInRebuild(n *node) {
	f.t.Helper()
	f.pauseAt(n, rebuildBegun, func() { testenv.Must(f.t, f.app.BoardUpdater.RequestRebuild(f.t.Context(), operator, f.campaign.ID)) })
	if begun, published := f.boards(); begun <= published {
		f.t.Fatalf("generation %d isn't waiting to replace %d", begun, published)
	}
}

// importedStudents fill more than one chunk.
var importedStudents = sized(bulk.ChunkRows+1, 3*bulk.ChunkRows)

// pauseInImport uploads the roster of a new school.
func (f *fleet) pauseInImport(n *node, at moment) {
	f.t.Helper()
	staff, school := newPhone(), rand.Int32()
	staff.Timeout = 4 * time.Minute
	link, err := url.Parse(strings.TrimSpace(f.daka("admin", "reset", "admin@example.com")))
	testenv.Must(f.t, err)
	staff.post(n.url+link.Path, url.Values{"password": {"correct horse battery"}})
	var roster strings.Builder
	roster.WriteString("school,class,student_no,name\n")
	for i := range importedStudents {
		fmt.Fprintf(&roster, "新校%d,一班,%d,生%d\n", school, i, int(school)+i)
	}
	preview := staff.post(n.url+"/admin/campaigns/read/roster", url.Values{"pasted": {roster.String()}})
	page, err := goquery.NewDocumentFromReader(strings.NewReader(preview.body))
	testenv.Must(f.t, err)
	fields := url.Values{}
	for _, field := range page.Find("#plan input[type=hidden]").EachIter() {
		fields.Set(field.AttrOr("name", ""), field.AttrOr("value", ""))
	}
	if !fields.Has(confirm.Field) {
		f.t.Fatalf("the preview is %+v", preview)
	}
	var applying sync.WaitGroup
	f.t.Cleanup(applying.Wait)
	f.pauseAt(n, at, func() { applying.Go(func() { staff.post(n.url+"/admin/campaigns/read/roster/apply", fields) }) })
}
