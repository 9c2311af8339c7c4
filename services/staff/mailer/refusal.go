package mailer

import (
	"errors"
	"regexp"
	"strings"

	"github.com/wneessen/go-mail"

	"daka/services/platform/input"
)

// outcome says what one attempt means for its mail and for the queue.
type outcome int

const (
	delivered     outcome = iota
	badRecipient          // the mail fails for good
	busyRecipient         // the mail alone is tried again
	serverFault           // the queue pauses
)

const closingChannel = 421 // the SMTP status of a server that is closing the connection

// Providers answer both an unknown mailbox and a rate limit with 550, mostly without an enhanced code, so the reply's text decides.
var (
	// reply finds the server's own words in the library's error.
	reply = regexp.MustCompile(`\b[45]\d\d\b.*`)
	// quoted matches the addresses and links in a reply, which must not be mistaken for its cause.
	quoted = regexp.MustCompile(`\S+@\S+|https?://\S+`)
	// namesSender matches a refusal of the sender's own address, which may be worded like a recipient's refusal.
	namesSender = regexp.MustCompile(`(?i)sender|mail from|发件|发信`)
	// noSuchMailbox matches the enhanced codes of RFC 3463 for a bad address or mailbox, and the words that can mean nothing else.
	noSuchMailbox = regexp.MustCompile(`(?i)\b[45]\.(1\.(1|2|3|6|10)|2\.[12])\b|\b5\.4\.1\b.*recipient address rejected|` +
		`(user|mailbox|recipient) (is )?(unknown|not found|does not exist|full)|(no such|unknown) (user|mailbox|recipient)|收件\S*不存在`)
	// aboutLimits matches rate limits, spam filters and missing permissions, which would affect every mail.
	aboutLimits = regexp.MustCompile(`(?i)frequen|\brate|\blimit|too (many|fast|much)|throttl|exceed|\bsending\b|\bauth|permission|denied|` +
		`locked|suspend|not verified|relay(ing)? (access|not|check)|spam|\bblack|\bblock|频|限制|上限`)
	// aboutAddress is enough to blame the recipient only in the reply to RCPT. Later, the address may be the sender's.
	aboutAddress = regexp.MustCompile(`(?i)user|mailbox|recipient|rcpt to|address|account|domain|收件|用户|邮箱|地址`)
)

// classify blames the recipient only if the server's reply does. Any other refusal pauses the queue, which loses no mail.
func classify(failure error) outcome {
	if failure == nil {
		return delivered
	}
	refusal, ok := errors.AsType[*mail.SendError](failure)
	if !ok || refusal.Reason != mail.ErrSMTPRcptTo && refusal.Reason != mail.ErrSMTPDataClose {
		return serverFault
	}
	words := quoted.ReplaceAllString(reply.FindString(faultOf(failure)), "")
	blamed := noSuchMailbox.MatchString(words) ||
		refusal.Reason == mail.ErrSMTPRcptTo && aboutAddress.MatchString(words) && !aboutLimits.MatchString(words)
	switch code := refusal.ErrorCode(); {
	case code == 0 || code == closingChannel || namesSender.MatchString(words) || !blamed:
		return serverFault
	case code >= 500:
		return badRecipient
	default:
		return busyRecipient
	}
}

// faultOf returns a failure as text that can be stored and shown.
func faultOf(failure error) string {
	const longest = 200
	reason, _, _ := strings.Cut(failure.Error(), ", affected ") // the library goes on to repeat the mail's address and id
	text := []rune(input.Tidy(strings.ToValidUTF8(reason, "")))
	return string(text[:min(len(text), longest)])
}
