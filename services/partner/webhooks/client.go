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
	requestTimeout  = 15 * time.Second
	keptReplyBytes  = 500
	mostHeaderBytes = 32 << 10
)

// guard refuses every address that is neither public nor allowed.
func guard(allowed []netip.Prefix) *ssrf.Guardian {
	return ssrf.New(ssrf.WithAnyPort(), ssrf.WithAllowedV4Prefixes(allowed...), ssrf.WithAllowedV6Prefixes(allowed...))
}

// newClient checks each address as it connects, so a name can't be pointed elsewhere after a check.
// It uses no proxy, which would connect on its behalf, unchecked.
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
			MaxResponseHeaderBytes: mostHeaderBytes,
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

// post returns what came of a request. Each fault names a message under "webhook_fault." in the catalogues.
func post(client *http.Client, request *http.Request, now func() time.Time) (model.DeliveryAttempt, wishes) {
	response, err := client.Do(request)
	if err != nil {
		return model.DeliveryAttempt{Fault: faultOf(err)}, wishes{}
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
	return attempt, wishesOf(response, now())
}

func faultOf(err error) string {
	_, unknownName := errors.AsType[*net.DNSError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	failure, ofNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return "private"
	case unknownName:
		return "name"
	case badCertificate:
		return "certificate"
	case ofNetwork && failure.Timeout():
		return "timeout"
	default:
		return "connection"
	}
}
