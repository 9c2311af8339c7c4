package schools

import (
	"encoding/hex"
	"fmt"

	"daka/services/secret"
	"daka/services/store"
)

// JoinToken returns the unguessable part of a school's join link.
func JoinToken(keys *secret.Keys, school store.School) string {
	const tokenBytes = 10
	return hex.EncodeToString(keys.Hash("join links", fmt.Sprint(school.ID, " ", school.JoinVersion))[:tokenBytes])
}
