//go:build unix

package redisurl

import (
	"crypto/x509"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

// secured returns the configuration of a server whose certificate is good for one host alone.
// It adds the certificate to the file of those that are trusted.
func secured(t *testing.T, trusted, host string, lines ...string) []string {
	certificate := daemon.Certificate(t, host)
	text, err := os.ReadFile(certificate)
	testenv.Must(t, err)
	others, _ := os.ReadFile(trusted) // the first finds none
	testenv.Must(t, os.WriteFile(trusted, append(others, text...), 0o600))
	return append(lines, "port 0", "tls-port PORT", "tls-auth-clients no", "tls-replication yes", "tls-cluster yes",
		"tls-cert-file "+certificate, "tls-key-file "+certificate, "tls-ca-cert-file "+trusted)
}

func write(t *testing.T, address, caFile string) error {
	client, err := Open(address, caFile)
	testenv.Must(t, err)
	defer client.Close()
	return client.Set(t.Context(), "key", 1, 0).Err()
}

// startCluster returns the port of a node that holds no data, and so sends every client on to the other.
func startCluster(t *testing.T, ca string, entrance, holder []string) string {
	var nodes []*daemon.Redis
	var clients []redis.UniversalClient
	bus := []string{daemon.FreePort(), daemon.FreePort()}
	for i, configuration := range [][]string{entrance, holder} {
		node := daemon.StartRedis(t, append(configuration, "cluster-enabled yes", "cluster-announce-ip 127.0.0.1", "cluster-port "+bus[i])...)
		client, err := Open("rediss://:p%40ss@"+[]string{"localhost", "127.0.0.1"}[i]+":"+node.Port, ca)
		testenv.Must(t, err)
		defer client.Close()
		nodes, clients = append(nodes, node), append(clients, client)
	}
	testenv.Must(t, clients[1].ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	testenv.Must(t, clients[0].Do(t.Context(), "CLUSTER", "MEET", "127.0.0.1", nodes[1].Port, bus[1]).Err())
	for _, client := range clients {
		testenv.Eventually(t, "the cluster is up", func() bool { return strings.Contains(client.ClusterInfo(t.Context()).Val(), "state:ok") })
	}
	return nodes[0].Port
}

// Clients come in by the name localhost, and are sent on to 127.0.0.1.
func TestEveryLayoutTakesAPasswordAndACertificatePerHost(t *testing.T) {
	t.Parallel()
	ca := filepath.Join(t.TempDir(), "trusted.pem")
	named, numbered := secured(t, ca, "localhost"), secured(t, ca, "127.0.0.1")
	with := func(secure []string, lines ...string) []string { return append(lines, secure...) }
	primary := daemon.StartRedis(t, with(numbered, "requirepass p@ss")...)
	sentinel := daemon.StartSentinel(t, primary, with(named, "requirepass watch", "sentinel auth-pass daka p@ss")...)
	cluster := startCluster(t, ca, with(named, "requirepass p@ss"), with(numbered, "requirepass p@ss"))

	t.Run("a certificate for another host is refused", func(t *testing.T) {
		impostor := daemon.StartRedis(t, named...)
		misled := daemon.StartSentinel(t, impostor, named...)
		err := write(t, "rediss+sentinel://localhost:"+misled.Port+"?master_name=daka", ca)
		if _, wrongHost := errors.AsType[x509.HostnameError](err); !wrongHost {
			t.Errorf("a server with the first host's certificate got %v", err)
		}
	})
	for name, address := range map[string]string{
		"single":   "rediss://:p%40ss@127.0.0.1:" + primary.Port + "/2",
		"sentinel": "rediss+sentinel://:watch@localhost:" + sentinel.Port + "?master_name=daka&password=p%40ss",
		"cluster":  "rediss+cluster://:p%40ss@localhost:" + cluster,
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Must(t, write(t, address, ca))
			if write(t, strings.Replace(address, "p%40ss", "wrong", 1), ca) == nil {
				t.Error("a wrong password was taken")
			}
			if write(t, address, "") == nil {
				t.Error("an unknown certificate was trusted")
			}
		})
	}
}

func TestABadAddressIsExplainedWithoutItsPassword(t *testing.T) {
	for address, cause := range map[string]string{
		"redis://:hunter2%@127.0.0.1":           "escape signs",
		"redis+ring://:hunter2@127.0.0.1":       "+sentinel or +cluster",
		"redis+sentinel://:hunter2@127.0.0.1:1": "master_name",
		"http://:hunter2@127.0.0.1":             "scheme",
	} {
		t.Run(cause, func(t *testing.T) {
			if _, err := Open(address, ""); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s: got %v, want %q", address, err, cause)
			}
		})
	}
}
