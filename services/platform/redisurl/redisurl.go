// Package redisurl turns an address into a client of one Redis server, a Sentinel group or a cluster.
package redisurl

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Open returns a client without waiting for the server. The scheme is redis or rediss, with
// +sentinel or +cluster for those. If caFile isn't empty, TLS trusts the certificates in it alone.
//
// Every client heeds its context's deadline; otherwise a hung server would cost each call about 20 s.
func Open(address, caFile string) (redis.UniversalClient, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		// The error would quote the address, with its password.
		return nil, errors.New("this isn't an address such as redis://:password@host:6379; escape signs in a password as %XX")
	}
	var layout string
	parsed.Scheme, layout, _ = strings.Cut(parsed.Scheme, "+")
	switch layout {
	case "":
		options, err := redis.ParseURL(parsed.String())
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled = true
		return withTrust(options.TLSConfig, caFile, func() redis.UniversalClient { return redis.NewClient(options) })
	case "sentinel":
		options, err := redis.ParseFailoverURL(parsed.String())
		if err != nil {
			return nil, err
		}
		if options.MasterName == "" {
			return nil, errors.New("a Sentinel address needs ?master_name=NAME")
		}
		options.ContextTimeoutEnabled = true
		return withTrust(options.TLSConfig, caFile, func() redis.UniversalClient { return redis.NewFailoverClient(options) })
	case "cluster":
		options, err := redis.ParseClusterURL(parsed.String())
		if err != nil {
			return nil, err
		}
		options.ContextTimeoutEnabled = true
		return withTrust(options.TLSConfig, caFile, func() redis.UniversalClient { return redis.NewClusterClient(options) })
	default:
		return nil, fmt.Errorf("the scheme may end in +sentinel or +cluster, but not +%s", layout)
	}
}

func withTrust(config *tls.Config, caFile string, open func() redis.UniversalClient) (redis.UniversalClient, error) {
	if config == nil {
		return open(), nil
	}
	// go-redis names the first host here. Without a name, each node's certificate is checked against that node's own address.
	config.ServerName = ""
	if caFile != "" {
		pem, err := os.ReadFile(caFile)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
		}
	}
	return open(), nil
}
