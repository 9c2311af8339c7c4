//go:build unix

package daemon

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"daka/services/testkit/testenv"
)

// Certificate returns a PEM file of a self-signed certificate for one host, and its key.
func Certificate(t testing.TB, host string) string {
	t.Helper()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	testenv.Must(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: host}, NotAfter: time.Now().Add(24 * time.Hour)}
	if address := net.ParseIP(host); address != nil {
		template.IPAddresses = []net.IP{address}
	} else {
		template.DNSNames = []string{host}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	testenv.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	testenv.Must(t, err)
	file := filepath.Join(t.TempDir(), "certificate.pem")
	testenv.Must(t, os.WriteFile(file, append(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))
	return file
}
