//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"daka/services/campaigns"
	"daka/services/testenv"
	"daka/services/testenv/daemon"
)

func TestFaultKilledNodes(t *testing.T) {
	f := busyFleet(t, daemon.StartRedis(t).URL())
	moments := []func(*node){
		func(*node) { f.load.confirm(40) },
		f.pauseInRebuild,
		func(n *node) { f.pauseInImport(n, true) },
		func(n *node) { f.pauseInImport(n, false) },
	}
	kills := 3
	if inFull {
		kills = 20
	}
	conn := f.connect()
	for round := range kills {
		victim, other := f.nodes[round%2], f.nodes[1-round%2]
		students := f.count(conn, `SELECT count(*) FROM students`)
		other.Signal(syscall.SIGTERM) // so that the victim has the jobs
		other.Wait()
		moments[round%len(moments)](victim)
		victim.Kill()
		if f.count(conn, `SELECT count(*) FROM imports WHERE committed`) > 0 || f.count(conn, `SELECT count(*) FROM students`) > students {
			students += importedStudents
		}
		other.start()
		f.load.confirm(20)
		testenv.Eventually(t, "the other node finishes the import", func() bool {
			return f.count(conn, `SELECT count(*) FROM imports WHERE committed`) == 0
		})
		if got := f.count(conn, `SELECT count(*) FROM students`); got != students {
			t.Fatalf("round %d left %d students, want %d", round, got, students)
		}
		f.check()
		victim.start()
	}
}

func TestFaultARunningNodeTakesOverTheJobs(t *testing.T) {
	onlyInFull(t)
	f := busyFleet(t, daemon.StartRedis(t).URL())
	for round := range 6 {
		f.load.confirm(100 + 17*round)
		f.nodes[round%2].Kill()
		f.load.confirm(40)
		f.check()
		f.nodes[round%2].start()
	}
}

// pauseInRebuild needs n to be the only node.
func (f *fleet) pauseInRebuild(n *node) {
	f.t.Helper()
	for range 20 {
		before, _ := f.boards()
		testenv.Must(f.t, f.app.Keeper.RequestRebuild(f.t.Context(), operator, f.campaign.ID))
		f.pauseWhen(n, func() bool {
			begun, _ := f.boards()
			return begun > before
		})
		if begun, published := f.boards(); begun > published {
			return
		}
		n.Resume()
	}
	f.t.Fatal("every rebuild was over too soon")
}

func (f *fleet) pauseWhen(n *node, due func() bool) {
	f.t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !due(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatal("the moment for the fault never came")
		}
	}
	n.Pause()
}

const importedStudents = 6000

// pauseInImport uploads a roster, and pauses the node before the import is committed, or after its first chunk.
func (f *fleet) pauseInImport(n *node, committed bool) {
	conn, staff := f.connect(), newPhone()
	staff.Timeout = 4 * time.Minute
	link, err := url.Parse(strings.TrimSpace(f.daka("admin", "reset", "admin@example.com")))
	testenv.Must(f.t, err)
	staff.post(n.url+link.Path, url.Values{"password": {"correct horse battery"}})
	students, imports := f.count(conn, `SELECT count(*) FROM students`), f.count(conn, `SELECT coalesce(max(id), 0) FROM imports`)
	var roster strings.Builder
	roster.WriteString("school,class,student_no,name\n")
	for i := range importedStudents {
		fmt.Fprintf(&roster, "新校%d,一班,%d,生%d\n", students, i, students+i)
	}
	preview := staff.post(n.url+"/admin/campaigns/read/roster", url.Values{"pasted": {roster.String()}})
	page, err := goquery.NewDocumentFromReader(strings.NewReader(preview.body))
	testenv.Must(f.t, err)
	fields := url.Values{}
	for _, field := range page.Find("#plan input[type=hidden]").EachIter() {
		fields.Set(field.AttrOr("name", ""), field.AttrOr("value", ""))
	}
	if !fields.Has("fingerprint") {
		f.t.Fatalf("the preview is %+v", preview)
	}
	var applying sync.WaitGroup
	f.t.Cleanup(applying.Wait)
	applying.Go(func() { staff.post(n.url+"/admin/campaigns/read/roster/apply", fields) })
	f.pauseWhen(n, func() bool {
		if committed {
			return f.count(conn, `SELECT count(*) FROM students`) > students
		}
		return f.count(conn, fmt.Sprint(`SELECT count(*) FROM import_chunks WHERE import_id > `, imports)) > 0
	})
	f.t.Logf("paused with %d of %d students written", f.count(conn, `SELECT count(*) FROM students`)-students, importedStudents)
}

func TestFaultANodePausedPastItsLeaseIsFenced(t *testing.T) {
	onlyInFull(t)
	f := busyFleet(t, daemon.StartRedis(t).URL())
	sleeper, other := f.nodes[0], f.nodes[1]
	other.Kill()
	f.pauseInRebuild(sleeper)
	abandoned, _ := f.boards()
	other.start()
	var newer int64
	testenv.Eventually(t, "the other node rebuilds", func() bool {
		_, newer = f.boards()
		return newer > abandoned
	})
	sleeper.Resume()
	f.load.confirm(200)
	f.check()
	if _, published := f.boards(); published != newer {
		t.Errorf("generation %d is published, want %d", published, newer)
	}
}

func TestFaultANodeThatHangsInATransactionHoldsNobodyUpForLong(t *testing.T) {
	onlyInFull(t)
	f := busyFleet(t, daemon.StartRedis(t).URL())
	sleeper, other, conn := f.nodes[0], f.nodes[1], f.connect()
	other.Kill()
	const holdingArrivals = `SELECT count(*) FROM pg_locks WHERE relation = 'arrivals'::regclass AND mode = 'RowExclusiveLock'`
	for {
		f.pauseWhen(sleeper, func() bool { return f.count(conn, holdingArrivals) > 0 })
		if time.Sleep(100 * time.Millisecond); f.count(conn, holdingArrivals) > 0 {
			break
		}
		sleeper.Resume()
	}
	other.start()
	student := newPhone()
	student.signIn(other, f.load.roster[0][4])
	testenv.Eventually(t, "a check-in gets through", func() bool {
		return student.post(other.url+"/c/read/checkin", nil).location == "/c/read/me"
	})
	sleeper.Resume()
	f.load.confirm(40)
	f.check()
}

func TestFaultDownOverTwoMidnightsAndTheEnd(t *testing.T) {
	f := newFleet(t, t.TempDir(), "", daemon.StartRedis(t).URL()).busy(1)
	form := campaigns.FormOf(f.campaign)
	form["end"] = "2026-12-11"
	testenv.Must(t, f.app.Campaigns.Update(t.Context(), operator, f.campaign.ID, form))
	f.load.confirm(40)
	f.check()
	f.load.stop()
	n := f.nodes[0]
	n.Kill()
	checkedIn := len(f.storedToday())

	f.ahead += 48 * time.Hour
	f.clock.Advance(48 * time.Hour)
	n.start()
	// Everyone missed the last day, which resets them.
	testenv.Eventually(t, "the last day is settled", func() bool { return newPhone().board(n, "overall").Total == 0 })
	if got := [2]int{newPhone().board(n, fleetDay).Total, newPhone().board(n, "2026-12-11").Total}; got != [2]int{checkedIn, 0} {
		t.Errorf("the last two days have %v students, want %d and 0", got, checkedIn)
	}
	f.daka("verify")
}

func TestFaultSIGTERMLetsARequestFinish(t *testing.T) {
	f := newFleet(t, t.TempDir(), "", daemon.StartRedis(t).URL()).busy(1)
	n, student, row := f.nodes[0], newPhone(), f.load.roster[0]
	student.signIn(n, row[4])
	conn, err := net.Dial("tcp", "127.0.0.1:"+n.port)
	testenv.Must(t, err)
	defer conn.Close()
	replies := bufio.NewReader(conn)
	send := func(text string, want int) {
		_, err := io.WriteString(conn, text)
		testenv.Must(t, err)
		response, err := http.ReadResponse(replies, nil)
		testenv.Must(t, err)
		if _ = response.Body.Close(); response.StatusCode != want {
			t.Fatalf("got %s, want %d", response.Status, want)
		}
	}
	cookie := student.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1"})[0]
	send("POST /c/read/checkin HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: "+cookie.String()+"\r\nExpect: 100-continue\r\n"+
		"Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 3\r\n\r\n", http.StatusContinue)
	n.Signal(syscall.SIGTERM)
	testenv.Eventually(t, "the node stops listening", func() bool { return !daemon.Listening(n.port) })
	send("a=b", http.StatusSeeOther)
	if code := n.Wait(); code != 0 {
		t.Errorf("the node exited with %d", code)
	}
	f.load.locked(func() { f.load.confirmed[strings.Join(row[:3], " ")] = true })
	n.start()
	f.check()
}
