package schools

import (
	"encoding/hex"
	"fmt"

	"daka/services/domain/model"
	"daka/services/platform/secret"
)

// JoinToken returns the unguessable part of a school's join link.
func JoinToken(keys *secret.Keys, school model.School) string {
	const tokenBytes = 10
	return hex.EncodeToString(keys.Hash("join links", fmt.Sprint(school.ID, " ", school.JoinVersion))[:tokenBytes])
}

// JoinToken returns the token of a school's current join link.
func (s *Service) JoinToken(school model.School) string { return JoinToken(s.Keys, school) }
