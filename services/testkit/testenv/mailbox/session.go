package mailbox

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"slices"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

type session struct {
	server    *Server
	conn      *smtp.Conn
	signedIn  bool
	recipient string
	taken     int
}

func (*session) Reset()                     {}
func (*session) Logout() error              { return nil }
func (s *session) AuthMechanisms() []string { return s.server.habits.Offers }

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	switch {
	case mechanism != s.server.habits.Accepts:
		return nil, smtp.ErrAuthFailed
	case mechanism == sasl.Login:
		return &loginServer{session: s}, nil
	default:
		return sasl.NewPlainServer(func(_, user, password string) error { return s.signIn(user, password) }), nil
	}
}

func (s *session) signIn(user, password string) error {
	if s.signedIn = user == "daka" && password == "p@ss"; !s.signedIn {
		return smtp.ErrAuthFailed
	}
	return nil
}

// loginServer is the LOGIN mechanism, of which go-sasl has only the client.
type loginServer struct {
	session *session
	user    string
}

func (l *loginServer) Next(response []byte) (challenge []byte, done bool, err error) {
	switch {
	case response == nil:
		return []byte("Username:"), false, nil
	case l.user == "":
		l.user = string(response)
		return []byte("Password:"), false, nil
	default:
		return nil, true, l.session.signIn(l.user, string(response))
	}
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.signedIn {
		return smtp.ErrAuthRequired
	}
	if most := s.server.habits.PerConnection; most > 0 && s.taken >= most {
		return &smtp.SMTPError{Code: 421, Message: "too many messages in this connection"}
	}
	return s.server.refusal(AtSender, "")
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.recipient = to
	return s.server.refusal(AtRecipient, to)
}

func (s *session) Data(content io.Reader) error {
	if err := s.server.refusal(AtEnd, s.recipient); err != nil {
		return err
	}
	message, err := mail.ReadMessage(content)
	if err != nil {
		return err
	}
	subject, subjectErr := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	_, encrypted := s.conn.TLSConnectionState()
	s.taken++
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.server.mails = append(s.server.mails, Mail{
		To: s.recipient, ID: message.Header.Get("Message-ID"), Subject: subject, Body: string(body),
		Greeting: s.conn.Hostname(), Encrypted: encrypted,
	})
	if s.server.onMail != nil {
		s.server.onMail()
	}
	return errors.Join(subjectErr, err)
}

// strayListener accepts connections that follow the reply to RSET with stray bytes.
type strayListener struct{ net.Listener }

func (l strayListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &strayConn{Conn: conn}, err
}

type strayConn struct {
	net.Conn
	afterReset bool
}

func (c *strayConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	c.afterReset = bytes.HasPrefix(buffer[:n], []byte("RSET"))
	return n, err
}

func (c *strayConn) Write(reply []byte) (int, error) {
	if !c.afterReset {
		return c.Conn.Write(reply)
	}
	_, err := c.Conn.Write(slices.Concat(reply, []byte("\x00\x00\x00\x1a\x00\x00\x00")))
	return len(reply), err
}
