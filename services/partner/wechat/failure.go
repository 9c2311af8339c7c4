package wechat

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"regexp"

	"github.com/silenceper/wechat/v2/util"

	"daka/services/domain/model"
	"daka/services/platform/problem"
)

// failure is a call that didn't work. The library's errors quote the call's address, which holds the secret or the token, and WeChat's
// own texts may quote an openid. So neither is kept: a failure has only a message key, WeChat's code, and a detail of a known shape.
type failure = model.WeChatFailure

// explained gives the message key of each of WeChat's error codes that staff can act on.
var explained = map[int64]string{
	-1:    "wechat_busy",
	40001: "wechat_token", 40014: "wechat_token", 42001: "wechat_token",
	40003: "wechat_bad_openid",
	40013: "wechat_bad_app_id",
	40029: "wechat_code", 40163: "wechat_code", 41008: "wechat_code", 42003: "wechat_code",
	40036: "wechat_bad_template", 40037: "wechat_bad_template",
	40125: "wechat_bad_secret",
	40164: "wechat_allow_address",
	40243: "wechat_secret_frozen",
	40249: "wechat_restricted", 43116: "wechat_restricted",
	43004: "wechat_not_following",
	43101: "wechat_declined",
	43117: "wechat_too_often",
	45009: "wechat_quota",
	45011: "wechat_busy",
	47003: "wechat_bad_wording",
	48001: "wechat_no_permission",
	48004: "wechat_restricted",
	89501: "wechat_confirm_address", 89503: "wechat_confirm_address",
	89506: "wechat_address_declined", 89507: "wechat_address_declined",
}

var (
	quotedAddress = regexp.MustCompile(`invalid ip ([0-9A-Fa-f.:]+)`)
	quotedKeyword = regexp.MustCompile(`data\.([a-z_]{1,20}\d{0,3})\.value`)
)

// failureOf turns what the library returned into a failure, or nil.
func failureOf(answer util.CommonError, err error) *failure {
	if answer.ErrCode != 0 {
		return refusal(answer)
	}
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return &failure{Key: "wechat_no_dns"}
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &failure{Key: "wechat_certificate"}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &failure{Key: "wechat_timeout"}
	}
	return &failure{Key: "wechat_away"}
}

func refusal(answer util.CommonError) *failure {
	f := &failure{Key: explained[answer.ErrCode], Code: answer.ErrCode}
	if f.Key == "" {
		f.Key = "wechat_refused"
	}
	if match := quotedAddress.FindStringSubmatch(answer.ErrMsg); match != nil {
		if address, err := netip.ParseAddr(match[1]); err == nil {
			f.Detail = address.String()
		}
	}
	if match := quotedKeyword.FindStringSubmatch(answer.ErrMsg); match != nil {
		f.Detail = match[1]
	}
	return f
}

func problemOf(f *failure) *problem.Problem {
	if f == nil {
		return nil
	}
	return f.Problem()
}
