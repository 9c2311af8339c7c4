//go:build unix

package main

import (
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"

	"daka/services/family/joinrequests"
	"daka/services/platform/confirm"
	"daka/services/platform/paths"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

// requestDecided is an approval's last write of its own.
const requestDecided moment = `AFTER UPDATE ON join_requests FOR EACH ROW`

func TestFaultAnApprovalThatIsKilledLetsNobodyIn(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), daemon.StartRedis(t).URL()).busy(1)
	n, conn, ctx := f.nodes[0], f.connect(), t.Context()
	child, err := f.app.DB.Student(ctx, 1)
	testenv.Must(t, err)
	link, err := f.app.JoinRequests.ClassLink(ctx, operator, f.campaign.ID, child.SchoolID, child.Class)
	testenv.Must(t, err)
	parents, staff := []phone{newPhone(), newPhone()}, newPhone()
	for i, parent := range parents {
		parent.post(n.url+paths.Campaign("read").ClassLink(link.ClassID, link.Token), url.Values{"name": {"新来的"}, "consent": {"on"}})
		parent.post(n.url+"/c/read/waiting/tap", url.Values{"request": {fmt.Sprint(i + 1)}})
	}
	reset, err := url.Parse(strings.TrimSpace(f.daka("admin", "reset", "admin@example.com")))
	testenv.Must(t, err)
	staff.post(n.url+reset.Path, url.Values{"password": {"correct horse battery"}})
	review, err := f.app.JoinRequests.Review(ctx, operator, f.campaign.ID, 1, joinrequests.Choice{New: true})
	testenv.Must(t, err)
	approve := func() {
		staff.post(n.url+paths.Staff("read").Request(1)+"?child=new", url.Values{confirm.Field: {string(review.Digest())}})
	}
	wantState := func(stored int, first string) {
		t.Helper()
		for _, rows := range []string{"admissions", "students WHERE name = '新来的'", "entries WHERE admission_id <> 0"} {
			if got := f.count(conn, "SELECT count(*) FROM "+rows); got != stored {
				t.Errorf("there are %d %s, want %d", got, rows, stored)
			}
		}
		for i, want := range []string{first, "/c/read/waiting"} {
			if got := parents[i].get(n.url + "/c/read/me").location; !strings.HasPrefix(got, want) {
				t.Errorf("parent %d is led to %q, want %s", i+1, got, want)
			}
		}
	}

	var sending sync.WaitGroup
	f.pauseAt(n, requestDecided, func() { sending.Go(approve) })
	n.Kill()
	sending.Wait()
	n.start()
	wantState(0, "/c/read/waiting")
	approve()
	approve()
	wantState(1, "/c/read/me")
}
