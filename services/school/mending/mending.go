// Package mending lets staff put a roster right: records that are mistaken or doubled, and classes that are misnamed or split.
package mending

import (
	"strings"
	"time"

	"daka/services/core/campaigns"
	"daka/services/domain/model"
	"daka/services/storage/store"
)

// Service mends rosters.
type Service struct {
	DB     *store.DB
	Editor *campaigns.Editor
	Now    func() time.Time
}

func place(student model.Student) string {
	return strings.TrimSpace(student.School + " " + student.Class)
}
