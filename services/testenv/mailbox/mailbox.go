// Package mailbox is a real SMTP server on loopback, which keeps what it is sent.
package mailbox

import (
	"errors"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"daka/services/testenv"
)

// Mail is one message, decoded.
type Mail struct {
	To, ID, Subject, Body string
}

var staffAddress = regexp.MustCompile(`http\S+/admin/\S+`)

// Link returns the address that the mail leads to.
func (m Mail) Link() string { return staffAddress.FindString(m.Body) }

// Server takes mail from the user "daka" with the password "p@ss".
type Server struct {
	t       testing.TB
	address string
	running *smtp.Server

	mutex    sync.Mutex
	mails    []Mail
	refusals map[string]int
	onMail   func()
}

// Start starts a server that stops with the test.
func Start(t testing.TB) *Server {
	s := &Server{t: t, address: "127.0.0.1:0", refusals: map[string]int{}}
	s.Resume()
	t.Cleanup(s.Stop)
	return s
}

// URL returns the value of --smtp.
func (s *Server) URL() string { return "smtp://daka:p%40ss@" + s.address }

// Stop closes the port.
func (s *Server) Stop() { _ = s.running.Close() } // it may be closed already

// Resume opens it again.
func (s *Server) Resume() {
	listener, err := new(net.ListenConfig).Listen(s.t.Context(), "tcp", s.address)
	testenv.Must(s.t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	s.address, s.running = listener.Addr().String(), server
	go server.Serve(listener) //nolint:errcheck // it ends when Stop closes it
	greeted, err := smtp.Dial(s.address)
	testenv.Must(s.t, err)
	testenv.Must(s.t, greeted.Quit()) // only now does Stop know of the listener
}

// Refuse answers a recipient with a status or, with 0, accepts them again.
func (s *Server) Refuse(recipient string, status int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.refusals[recipient] = status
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

type session struct {
	server    *Server
	signedIn  bool
	recipient string
}

func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }
func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if s.signedIn = user == "daka" && password == "p@ss"; !s.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	if s.recipient = to; s.server.refusals[to] != 0 {
		return &smtp.SMTPError{Code: s.server.refusals[to], Message: "no such mailbox"}
	}
	return nil
}

func (s *session) Data(content io.Reader) error {
	message, err := mail.ReadMessage(content)
	if err != nil {
		return err
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.server.mails = append(s.server.mails, Mail{s.recipient, message.Header.Get("Message-ID"), subject, string(body)})
	if s.server.onMail != nil {
		s.server.onMail()
	}
	return errors.Join(subjectErr, err)
}
