//go:build unix

package main

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"daka/services/core/campaigns"
	"daka/services/platform/confirm"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func TestFaultKilledNodes(t *testing.T) {
	t.Parallel()
	f := busyFleet(t, daemon.StartRedis(t).URL())
	moments := []struct {
		reach func(*node)
		adds  int
	}{
		{func(*node) { f.load.confirm(40) }, 0},
		{f.pauseInRebuild, 0},
		{func(n *node) { f.pauseInImport(n, chunkStored) }, 0},
		{func(n *node) { f.pauseInImport(n, chunkWritten) }, importedStudents},
	}
	conn := f.connect()
	for round := range sized(1, 5) * len(moments) {
		victim, other, moment := f.nodes[round%2], f.nodes[1-round%2], moments[round%len(moments)]
		students := f.count(conn, `SELECT count(*) FROM students`) + moment.adds
		other.Signal(syscall.SIGTERM) // so that the victim has the jobs
		other.Wait()
		moment.reach(victim)
		victim.Kill()
		other.start()
		f.load.confirm(20)
		await(t, "the other node finishes the import", func() bool {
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
	t.Parallel()
	f := busyFleet(t, daemon.StartRedis(t).URL())
	for round := range sized(2, 6) {
		f.load.confirm(100 + 17*round)
		f.nodes[round%2].Kill()
		f.load.confirm(40)
		f.check()
		f.nodes[round%2].start()
	}
}

func TestFaultANodePausedPastItsLeaseIsFenced(t *testing.T) {
	t.Parallel()
	f := busyFleet(t, daemon.StartRedis(t).URL())
	sleeper, other := f.nodes[0], f.nodes[1]
	other.Kill()
	f.pauseInRebuild(sleeper)
	other.start()
	await(t, "the other node rebuilds", func() bool { return f.status().Condition == "current" })
	_, newer := f.boards()
	sleeper.Resume()
	f.load.confirm(200)
	f.check()
	if _, published := f.boards(); published != newer {
		t.Errorf("generation %d is published, want %d", published, newer)
	}
}

func TestFaultANodeThatHangsInATransactionHoldsNobodyUpForLong(t *testing.T) {
	t.Parallel()
	f := busyFleet(t, daemon.StartRedis(t).URL())
	sleeper, other := f.nodes[0], f.nodes[1]
	other.Kill()
	f.pauseAt(sleeper, checkingIn, func() {})
	began := time.Now()
	other.start()
	student := newPhone()
	await(t, "a check-in gets through", func() bool {
		student.signIn(other, f.load.roster[len(f.load.roster)-1][4])
		return student.post(other.url+"/c/read/checkin", nil).confirms()
	})
	t.Logf("a check-in got through after %v", time.Since(began))
	sleeper.Resume()
	f.load.confirm(40)
	f.check()
}

func TestFaultDownOverTwoMidnightsAndTheEnd(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), "", daemon.StartRedis(t).URL()).busy(1)
	form := campaigns.FormOf(f.campaign)
	form["end"] = "2026-12-11"
	testenv.Must(t, f.app.Campaigns.Update(t.Context(), operator, f.campaign.ID, form, confirm.Anything()))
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
	await(t, "the last day is settled", func() bool { return newPhone().board(n, "overall").Total == 0 })
	if got := [2]int{newPhone().board(n, fleetDay).Total, newPhone().board(n, "2026-12-11").Total}; got != [2]int{checkedIn, 0} {
		t.Errorf("the last two days have %v students, want %d and 0", got, checkedIn)
	}
	f.run("verify")
}

func TestFaultSIGTERMLetsARequestFinish(t *testing.T) {
	t.Parallel()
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
