//go:build unix

package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"daka/services/core/access"
	"daka/services/testkit/testenv"
	"daka/views"
)

var operator = access.Operator()

// phone is a browser that doesn't follow redirects. Its cookies go to every node, as behind one address.
type phone struct{ *http.Client }

type reply struct {
	status         int // 0 if the node didn't answer
	location, body string
}

func (r reply) ok() bool { return r.status == http.StatusOK }

func (r reply) confirms() bool { return strings.HasPrefix(r.location, "/c/read/me") }

func newPhone() phone {
	jar, _ := cookiejar.New(nil)
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return phone{&http.Client{Jar: jar, CheckRedirect: stay, Timeout: 20 * time.Second}}
}

func (p phone) get(address string) reply { return p.send(http.MethodGet, address, nil) }

// post adds a token to the fields, as a page would.
func (p phone) post(address string, fields url.Values) reply {
	form := url.Values{views.TokenField: {rand.Text()}}
	maps.Copy(form, fields)
	return p.send(http.MethodPost, address, form)
}

func (p phone) send(method, address string, fields url.Values) reply {
	request, _ := http.NewRequest(method, address, strings.NewReader(fields.Encode()))
	request.Header = http.Header{"Accept-Language": {"en"}, "Content-Type": {"application/x-www-form-urlencoded"}}
	response, err := p.Do(request)
	if err != nil {
		return reply{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}
	}
	return reply{response.StatusCode, response.Header.Get("Location"), string(body)}
}

func (p phone) signIn(n *node, code string) reply {
	return p.post(n.url+"/signin", url.Values{"code": {code}})
}

type publicBoard struct {
	AsOf  time.Time `json:"as_of"`
	Total int
}

// board returns a total of -1 if there is no board.
func (p phone) board(n *node, period string) publicBoard {
	board := publicBoard{Total: -1}
	if reply := p.get(n.url + "/api/v1/campaigns/read/boards/students/" + period); reply.ok() {
		_ = json.Unmarshal([]byte(reply.body), &board)
	}
	return board
}

// load has students check in, on any node and until they are told that they have, while others read the board.
type load struct {
	fleet               *fleet
	roster              [][]string
	fromFirst, fromLast atomic.Int64
	awaited             atomic.Bool
	cancel              func()
	working             sync.WaitGroup

	mutex     sync.Mutex
	confirmed map[string]bool
	waits     []time.Duration // of each confirmation
	refusals  int
}

func newLoad(f *fleet) *load {
	l := &load{fleet: f, roster: f.rows("roster"), confirmed: map[string]bool{}, cancel: func() {}}
	f.t.Cleanup(func() {
		l.stop()
		f.t.Logf("%d students were confirmed %d times, and told to try again %d times", len(l.confirmed), len(l.waits), l.refusals)
	})
	return l
}

func (l *load) start() {
	ctx, cancel := context.WithCancel(l.fleet.t.Context())
	l.cancel = cancel
	nodes := slices.Clone(l.fleet.nodes)
	for range sized(2, 4) {
		l.working.Go(func() {
			for ctx.Err() == nil {
				l.checkIn(ctx, nodes)
			}
		})
	}
	for _, n := range nodes {
		l.working.Go(func() { l.read(ctx, n) })
	}
}

func (l *load) stop() {
	l.cancel()
	l.working.Wait()
}

// rest paces a visitor. The short form hurries only while the test waits for check-ins.
func (l *load) rest(ctx context.Context) {
	const step = 25 * time.Millisecond
	time.Sleep(step)
	for range sized(40, 0) {
		if !l.awaited.Load() && ctx.Err() == nil {
			time.Sleep(step)
		}
	}
}

// next takes the first half of the roster again and again, whose taps are then repeats. It keeps
// the rest for when the test waits, so that a slow machine doesn't run out of new check-ins.
func (l *load) next() int {
	if l.awaited.Load() {
		return len(l.roster) - 1 - int(l.fromLast.Add(1))%len(l.roster)
	}
	return int(l.fromFirst.Add(1)) % (len(l.roster) / 2)
}

func (l *load) checkIn(ctx context.Context, nodes []*node) {
	l.rest(ctx)
	index := l.next()
	row, browser := l.roster[index], newPhone()
	for try := index; ctx.Err() == nil; try++ {
		reply, started := browser.signIn(nodes[try/2%len(nodes)], row[4]), time.Now()
		if reply.status == http.StatusSeeOther {
			if reply = browser.post(nodes[try%len(nodes)].url+"/c/read/checkin", nil); reply.confirms() {
				l.locked(func() {
					l.confirmed[strings.Join(row[:3], " ")], l.waits = true, append(l.waits, time.Since(started))
				})
				return
			}
		}
		if reply.status == http.StatusServiceUnavailable && strings.Contains(reply.body, "try again") {
			l.locked(func() { l.refusals++ })
		} else if reply.status != 0 {
			l.fleet.t.Errorf("a student got %+v", reply)
		}
		l.rest(ctx)
	}
}

// read knows a partial board by its total: every student has been on the month's board since before today.
func (l *load) read(ctx context.Context, n *node) {
	for most := 0; ctx.Err() == nil; time.Sleep(sized[time.Duration](250, 25) * time.Millisecond) {
		total := newPhone().board(n, "month").Total
		if total >= 0 && total < most {
			l.fleet.t.Errorf("the board shrank from %d to %d", most, total)
		}
		most = max(most, min(total, len(l.roster)*9/10))
	}
}

func (l *load) locked(work func()) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	work()
}

// await waits for something that new check-ins bring about.
func (l *load) await(what string, done func() bool) {
	l.fleet.t.Helper()
	l.awaited.Store(true)
	defer l.awaited.Store(false)
	testenv.Eventually(l.fleet.t, what, done)
}

// confirm waits for more confirmations, a tenth as many in the short form, and returns the median time that they took.
func (l *load) confirm(count int) time.Duration {
	l.fleet.t.Helper()
	var before int
	var waits []time.Duration
	l.locked(func() { before = len(l.waits) })
	l.await("check-ins are confirmed", func() bool {
		l.locked(func() { waits = slices.Clone(l.waits[before:]) })
		return len(waits) >= sized(2+count/10, count)
	})
	slices.Sort(waits)
	return waits[len(waits)/2]
}

func (l *load) awaitRefusals() {
	l.fleet.t.Helper()
	var before, now int
	l.locked(func() { before = l.refusals })
	l.await("students are told to try again", func() bool {
		l.locked(func() { now = l.refusals })
		return now >= before+10
	})
}
