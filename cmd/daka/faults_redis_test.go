//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"daka/handlers/webtest"
	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func TestFaultRedisAway(t *testing.T) {
	t.Parallel()
	server := daemon.StartRedis(t)
	f := busyFleet(t, server.URL())
	for _, fault := range []struct {
		name        string
		cause, mend func()
	}{
		{"hung", server.Pause, server.Resume},
		{"stopped, and restarted empty", server.Kill, server.Start},
	} {
		usual, student := f.load.confirm(60), newPhone()
		student.signIn(f.nodes[0], f.load.roster[0][4])
		f.check() // so that every node has seen some of today's check-ins
		fault.cause()
		began := time.Now()
		page := student.get(f.nodes[0].url + "/c/read/me")
		answered := time.Since(began)
		if !page.ok() || !strings.Contains(page.body, `class="today"`) {
			t.Errorf("%s: the student's page is %+v", fault.name, page)
		}
		await(t, "the student's page says that the rank is delayed", func() bool {
			return strings.Contains(student.get(f.nodes[0].url+"/c/read/me/ranks").body, webtest.Text("me.delayed"))
		})
		t.Logf("%s: the student's page took %v; a check-in took %v, and %v before", fault.name, answered, f.load.confirm(60), usual)
		for _, n := range f.nodes {
			for _, period := range []string{"overall", "day", "week", "month"} {
				if board := newPhone().board(n, period); board.Total <= 0 || board.AsOf.After(began.Add(f.ahead+time.Second)) {
					t.Errorf("%s: the %s board is %+v", fault.name, period, board)
				}
			}
		}
		f.nodes[1].Kill()
		f.nodes[1].start()
		f.load.confirm(20)
		fault.mend()
		f.check()
	}
}

func (f *fleet) checkRebuiltSince(generation int64, fault string) {
	f.t.Helper()
	f.check()
	if _, published := f.boards(); published <= generation {
		f.t.Errorf("%s: the boards weren't rebuilt", fault)
	}
}

func TestFaultRedisLosesData(t *testing.T) {
	t.Parallel()
	server := daemon.StartRedis(t)
	f, client := busyFleet(t, server.URL()), server.Client()
	for name, lose := range map[string]func(){
		"flushed": func() { testenv.Must(t, client.FlushAll(t.Context()).Err()) },
		"one key evicted": func() {
			testenv.Must(t, client.Del(t.Context(), client.Keys(t.Context(), "*:students:overall").Val()...).Err())
		},
		"restarted from an old snapshot": func() {
			testenv.Must(t, client.Save(t.Context()).Err())
			f.load.confirm(40)
			f.check()
			server.Kill()
			server.Start()
			testenv.Must(t, os.Remove(filepath.Join(server.Dir, "dump.rdb")))
		},
	} {
		f.load.confirm(20)
		before, _ := f.boards()
		lose()
		f.checkRebuiltSince(before, name)
	}
}

func TestFaultSentinelFailsOverToAReplicaThatIsBehind(t *testing.T) {
	t.Parallel()
	primary := daemon.StartRedis(t, "repl-diskless-sync-delay 0")
	replica, client := daemon.StartRedis(t, "replicaof 127.0.0.1 "+primary.Port), primary.Client()
	testenv.Eventually(t, "the replica is in step", func() bool { return strings.Contains(client.Info(t.Context()).Val(), "state=online") })
	sentinel := daemon.StartSentinel(t, primary)
	f := busyFleet(t, "redis+sentinel://127.0.0.1:"+sentinel.Port+"?master_name=daka")
	before, _ := f.boards()

	replica.Pause()
	testenv.Must(t, client.ClientKillByFilter(t.Context(), "TYPE", "replica").Err())
	f.load.confirm(200)
	f.check() // so that the primary has something that the replica lacks
	primary.Kill()
	replica.Resume()
	f.load.confirm(200)
	f.checkRebuiltSince(before, "failed over")
}

func TestFaultAClusterLosesItsData(t *testing.T) {
	t.Parallel()
	address := testenv.RedisClusterURL(t)
	f := busyFleet(t, address)
	options, err := redis.ParseClusterURL(strings.Replace(address, "+cluster", "", 1))
	testenv.Must(t, err)
	cluster := redis.NewClusterClient(options)
	defer cluster.Close()
	f.load.confirm(100)
	before, _ := f.boards()
	testenv.Must(t, cluster.Del(t.Context(), "daka:{"+f.app.Installation.ID+":1}:published").Err())
	f.checkRebuiltSince(before, "one key deleted")
}

func TestFaultARedlockNodeHangs(t *testing.T) {
	t.Parallel()
	hung := daemon.StartRedis(t)
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), testenv.RedisURL(t))
	f.busy(2, "--redlock", hung.URL()+","+daemon.StartRedis(t).URL()+","+daemon.StartRedis(t).URL())
	worstLag := func() (worst time.Duration) {
		for range sized(2, 100) {
			f.load.confirm(10)
			f.clock.Set(time.Now().Add(f.ahead).Format(time.RFC3339Nano))
			worst = max(worst, f.status().Lag)
		}
		return worst
	}
	before := worstLag()
	hung.Pause()
	t.Logf("the boards lagged by at most %v, and %v before", worstLag(), before)
	f.check()
}
