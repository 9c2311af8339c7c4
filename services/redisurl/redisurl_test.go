//go:build unix

package redisurl

import (
	"crypto/x509"
	"encoding/pem"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"daka/services/testenv"
	"daka/services/testenv/daemon"
)

// certificate writes httptest's own, which is self-signed and good for 127.0.0.1.
func certificate(t *testing.T) (file string, configuration []string) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	pair := server.TLS.Certificates[0]
	key, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	testenv.Must(t, err)
	file = filepath.Join(t.TempDir(), "redis.pem")
	testenv.Must(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	return file, []string{
		"port 0", "tls-port PORT", "tls-auth-clients no", "tls-replication yes", "tls-cluster yes",
		"tls-cert-file " + file, "tls-key-file " + file, "tls-ca-cert-file " + file,
	}
}

func write(t *testing.T, address, caFile string) error {
	client, err := Open(address, caFile)
	testenv.Must(t, err)
	defer client.Close()
	return client.Set(t.Context(), "key", 1, 0).Err()
}

func TestEveryLayoutTakesAPasswordAndTLS(t *testing.T) {
	ca, secure := certificate(t)
	with := func(lines ...string) []string { return append(lines, secure...) }
	primary := daemon.StartRedis(t, with("requirepass p@ss")...)
	sentinel := daemon.StartSentinel(t, primary, with("requirepass watch", "sentinel auth-pass daka p@ss")...)
	cluster := daemon.StartRedis(t, with("requirepass p@ss", "cluster-enabled yes", "cluster-announce-ip 127.0.0.1",
		"cluster-port "+daemon.FreePort())...)
	node, err := Open("rediss://:p%40ss@127.0.0.1:"+cluster.Port, ca)
	testenv.Must(t, err)
	defer node.Close()
	testenv.Must(t, node.ClusterAddSlotsRange(t.Context(), 0, 16383).Err())
	testenv.Eventually(t, "the cluster is up", func() bool { return strings.Contains(node.ClusterInfo(t.Context()).Val(), "state:ok") })

	for name, address := range map[string]string{
		"single":   "rediss://:p%40ss@127.0.0.1:" + primary.Port + "/2",
		"sentinel": "rediss+sentinel://:watch@127.0.0.1:" + sentinel.Port + "?master_name=daka&password=p%40ss",
		"cluster":  "rediss+cluster://:p%40ss@127.0.0.1:" + cluster.Port,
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
		if _, err := Open(address, ""); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", address, err, cause)
		}
	}
}
