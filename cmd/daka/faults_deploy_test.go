//go:build unix

package main

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

func deployed(t *testing.T, name string) string {
	text, err := os.ReadFile("../../docs/deploy/" + name)
	testenv.Must(t, err)
	return string(text)
}

// behindNginx runs the example configuration, with its files and addresses replaced, and returns a phone that trusts it.
func (f *fleet) behindNginx() (site string, visitor phone) {
	port, certificate, dir := daemon.FreePort(), daemon.Certificate(f.t, "127.0.0.1"), daemon.Folder(f.t)
	configuration := regexp.MustCompile(`(?m)^ *server 127.0.0.1:8080.*\n`).ReplaceAllStringFunc(deployed(f.t, "nginx.conf"),
		func(line string) (lines string) {
			for _, n := range f.nodes {
				lines += strings.Replace(line, "8080", n.port, 1)
			}
			return lines
		})
	daemon.StartNginx(f.t, dir, port, strings.NewReplacer(
		"listen 80;", "listen 127.0.0.1:"+daemon.FreePort()+";", "listen 443", "listen 127.0.0.1:"+port, "/var/log/nginx", dir,
		"/etc/ssl/daka/fullchain.pem", certificate, "/etc/ssl/daka/privkey.pem", certificate,
	).Replace(configuration))
	pem, err := os.ReadFile(certificate)
	testenv.Must(f.t, err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(pem)
	visitor = newPhone()
	visitor.Transport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}, DisableKeepAlives: true}
	return "https://127.0.0.1:" + port, visitor
}

func TestFaultNginxPassesOverANodeThatHangs(t *testing.T) {
	t.Parallel()
	f := newFleet(t, t.TempDir(), testenv.PostgresURL(t), testenv.RedisURL(t))
	f.run("seed", "--campaign", "read", "--students", "1", "--schools", "1", "--days", "0")
	code, hung := f.rows("roster")[0][4], f.addNode().start()
	other := f.addNode().start()
	site, student := f.behindNginx()
	if reply := student.get(site + "/admin/signin"); !reply.ok() {
		t.Fatalf("the staff's sign-in is %+v", reply)
	}
	hung.Pause()
	student.Timeout = time.Minute
	for try := range 6 {
		began := time.Now()
		if reply := student.get(site + "/c/read/rules"); !reply.ok() {
			t.Fatalf("request %d got %+v", try+1, reply)
		}
		t.Logf("request %d took %v", try+1, time.Since(began))
	}
	// nginx repeats no form, so two in a row get through only while it leaves the hung node out.
	testenv.Eventually(t, "a student signs in and checks in", func() bool {
		return student.post(site+"/signin", url.Values{"code": {code}}).status == http.StatusSeeOther &&
			student.post(site+"/c/read/checkin", nil).confirms()
	})

	other.Pause()
	if reply := student.post(site+"/c/read/checkin", nil); reply.status != http.StatusGatewayTimeout {
		t.Fatalf("with every node hung, a check-in got %+v", reply)
	}
	hung.Resume()
	other.Resume()
	if reply := student.get(site + "/c/read/rules"); !reply.ok() {
		t.Errorf("after every node has failed once, nginx answers %+v", reply)
	}
}

func TestSystemdNeverGivesUpAndWaitsOutAShutdown(t *testing.T) {
	t.Parallel()
	unit, service, _ := strings.Cut(deployed(t, "daka.service"), "\n[Service]\n")
	if !strings.Contains(unit, "\nStartLimitIntervalSec=0\n") || !strings.Contains(service, "\nRestart=always\n") {
		t.Error("systemd would give up while the database is down")
	}
	const afterRequests = 12*time.Second + 2*time.Second + 2*time.Second // the jobs, the membership and the connections
	waitTimeout, err := time.ParseDuration(regexp.MustCompile(`\nTimeoutStopSec=(\d+)\n`).FindStringSubmatch(service)[1] + "s")
	if err != nil || waitTimeout <= shutdownGrace+afterRequests {
		t.Errorf("systemd kills a stopping server after %v (%v)", waitTimeout, err)
	}
}
