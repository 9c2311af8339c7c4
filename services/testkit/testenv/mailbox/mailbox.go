// Package mailbox is a real SMTP server on loopback, which keeps what it is sent.
package mailbox

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"daka/services/testkit/testenv"
)

// Mail is one message, decoded.
type Mail struct {
	To, ID, Subject, Body string
	Greeting              string // the name in EHLO
	Encrypted             bool
}

var staffAddress = regexp.MustCompile(`http\S+/admin/\S+`)

// Link returns the address that the mail leads to.
func (m Mail) Link() string { return staffAddress.FindString(m.Body) }

// Habits are the ways in which providers differ. The zero value is a lenient relay.
type Habits struct {
	TLS           *tls.Config // offers STARTTLS, and takes a password only after it
	Implicit      bool        // speaks TLS from the first byte instead, as on port 465
	Offers        []string    // the mechanisms of AUTH; PLAIN if empty
	Accepts       string      // the only one of them that works; PLAIN if empty
	PerConnection int         // answers 421 after so many mails
	StrayBytes    bool        // follow the reply to RSET
}

// Step is a command at which a mail can be refused.
type Step string

// The steps of one mail.
const (
	AtSender    Step = "MAIL"
	AtRecipient Step = "RCPT"
	AtEnd       Step = "DATA"
)

// Server takes mail from the user "daka" with the password "p@ss".
type Server struct {
	t       testing.TB
	habits  Habits
	address string
	running *smtp.Server

	mutex    sync.Mutex
	mails    []Mail
	refusals map[refusalKey]*smtp.SMTPError
	refused  int
	onMail   func()
}

type refusalKey struct {
	step      Step
	recipient string
}

// Start starts a server that stops with the test.
func Start(t testing.TB) *Server { return StartWith(t, Habits{}) }

// StartWith is Start for a server with a provider's habits.
func StartWith(t testing.TB, habits Habits) *Server {
	if habits.Accepts == "" {
		habits.Offers, habits.Accepts = []string{sasl.Plain}, sasl.Plain
	}
	s := &Server{t: t, habits: habits, address: "127.0.0.1:0", refusals: map[refusalKey]*smtp.SMTPError{}}
	s.Resume()
	t.Cleanup(s.Stop)
	return s
}

// Address returns the host and port.
func (s *Server) Address() string { return s.address }

// URL returns the value of --smtp.
func (s *Server) URL() string { return "smtp://daka:p%40ss@" + s.address }

// Stop closes the port.
func (s *Server) Stop() { _ = s.running.Close() } // it may be closed already

// Resume opens it again.
func (s *Server) Resume() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.address)
	testenv.Must(s.t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: c}, nil }))
	server.TLSConfig, server.AllowInsecureAuth, server.ErrorLog = s.habits.TLS, s.habits.TLS == nil, log.New(io.Discard, "", 0)
	if s.habits.StrayBytes {
		listener = strayListener{Listener: listener}
	}
	dial := smtp.Dial
	if s.habits.Implicit {
		listener = tls.NewListener(listener, s.habits.TLS)
		dial = func(address string) (*smtp.Client, error) {
			return smtp.DialTLS(address, &tls.Config{InsecureSkipVerify: true})
		}
	}
	s.address, s.running = listener.Addr().String(), server
	go server.Serve(listener) //nolint:errcheck // it ends when Stop closes it
	greeted, err := dial(s.address)
	testenv.Must(s.t, err)
	testenv.Must(s.t, greeted.Quit()) // only now does Stop know of the listener
}

// Refuse answers a recipient with a status or, with 0, accepts them again.
func (s *Server) Refuse(recipient string, status int) {
	s.Answer(AtRecipient, recipient, status, "no such mailbox")
}

// Answer refuses the mail to a recipient, or with "" all mail, at one step. The status 0 ends that.
func (s *Server) Answer(step Step, recipient string, status int, text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := refusalKey{step: step, recipient: recipient}
	if status == 0 {
		delete(s.refusals, key)
		return
	}
	s.refusals[key] = &smtp.SMTPError{Code: status, EnhancedCode: smtp.NoEnhancedCode, Message: text}
}

// Refused counts the attempts that Answer has refused.
func (s *Server) Refused() int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.refused
}

func (s *Server) refusal(step Step, recipient string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, whom := range []string{"", recipient} {
		if refusal := s.refusals[refusalKey{step: step, recipient: whom}]; refusal != nil {
			s.refused++
			return refusal
		}
	}
	return nil
}

// OnMail has work done after each mail is kept, and before its sender is told.
func (s *Server) OnMail(work func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.onMail = work
}

// Mails returns all that has arrived.
func (s *Server) Mails() []Mail {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.mails)
}
