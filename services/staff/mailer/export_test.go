package mailer

import "github.com/wneessen/go-mail"

// AddOptions lets a test trust its own certificate, and lead a host name to its own server.
func (s *Server) AddOptions(options ...mail.Option) { s.options = append(s.options, options...) }
