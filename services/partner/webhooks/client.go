package webhooks

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"daka/services/domain/model"
)

const (
	requestTimeout = 15 * time.Second
	keptReplyBytes = 500
	maxHeaderBytes = 32 << 10
)

// guard refuses every address that is neither public nor allowed.
func guard(allowed []netip.Prefix) *ssrf.Guardian {
	return ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(allowed...), ssrf.WithAllowedV6Prefixes(allowed...))
}

// newClient returns a client that checks each IP address as it connects, so a host name can't be re-pointed after a check.
// It uses no proxy, because a proxy's connections would go unchecked.
func newClient(allowed []netip.Prefix) *http.Client {
	dialer := &net.Dialer{Timeout: requestTimeout, Control: guard(allowed).Safe}
	return &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			TLSHandshakeTimeout:    requestTimeout,
			IdleConnTimeout:        time.Minute,
			MaxIdleConnsPerHost:    requestsPerEndpoint,
			MaxResponseHeaderBytes: maxHeaderBytes,
			DisableCompression:     true,
		},
	}
}

func (s *Service) signedRequest(ctx context.Context, endpoint model.Endpoint, delivery model.Delivery) (*http.Request, error) {
	signer, err := standardwebhooks.NewWebhook(s.signingSecret(endpoint))
	if err != nil {
		return nil, err
	}
	now := s.Now()
	signature, err := signer.Sign(delivery.MessageID, now, []byte(delivery.Payload))
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.URL, strings.NewReader(delivery.Payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Daka")
	request.Header.Set(standardwebhooks.HeaderWebhookID, delivery.MessageID)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}

// post sends a request and describes the attempt. Each fault names a message under "webhook_fault." in the catalogues.
func post(client *http.Client, request *http.Request, now func() time.Time) (model.DeliveryAttempt, suspension) {
	response, err := client.Do(request)
	if err != nil {
		return model.DeliveryAttempt{Fault: faultOf(err)}, suspension{}
	}
	defer response.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(response.Body, keptReplyBytes)) // the status alone decides
	// PostgreSQL stores only UTF-8, and no NUL.
	reply := strings.ToValidUTF8(strings.ReplaceAll(string(start), "\x00", ""), "\uFFFD")
	attempt := model.DeliveryAttempt{Status: response.StatusCode, Reply: reply}
	switch response.StatusCode / 100 {
	case 2:
	case 3:
		attempt.Fault = "redirect"
	default:
		attempt.Fault = "status"
	}
	return attempt, suspensionOf(response, now())
}

func faultOf(err error) string {
	_, unknownName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	failure, isNetError := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return "private"
	case unknownName:
		return "name"
	case badCertificate:
		return "certificate"
	case isNetError && failure.Timeout():
		return "timeout"
	default:
		return "connection"
	}
}
