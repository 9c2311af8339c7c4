package sitesettings

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"daka/services/core/access"
	"daka/services/domain/model"
	"daka/services/platform/input"
	"daka/services/platform/problem"
	"daka/services/storage/store"
)

const maxRootFileBytes = 4096

var rootFileName = regexp.MustCompile(`^\w[\w.-]{0,95}\.(txt|html)$`)

// IsRootFileName reports whether a name is allowed for a root file: a verification file that is served at the site's root.
func IsRootFileName(name string) bool {
	return strings.Contains(name, ".") && rootFileName.MatchString(name)
}

// RootFile returns a root file's content. It answers from memory, since crawlers ask for endless names.
func (s *Service) RootFile(name string) (string, error) {
	for _, file := range s.Catalog.RootFiles() {
		if file.Name == name {
			return file.Content, nil
		}
	}
	return "", problem.New(problem.NotFound, "no_page")
}

// RootFiles lists the root files.
func (s *Service) RootFiles(ctx context.Context, actor access.Actor) ([]model.RootFile, error) {
	if err := actor.RequireAdministrator(); err != nil {
		return nil, err
	}
	return s.DB.RootFiles(ctx)
}

// SaveRootFile adds or replaces a root file.
func (s *Service) SaveRootFile(ctx context.Context, actor access.Actor, name, content string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	var check input.Checker
	file := model.RootFile{Name: input.Narrow(name), Content: strings.TrimSpace(strings.ReplaceAll(content, "\r\n", "\n"))}
	if !IsRootFileName(file.Name) {
		check.Fail("root_file_name", "bad_root_file")
	}
	if len(file.Content) > maxRootFileBytes {
		check.Fail("root_file_content", "too_long", "Max", maxRootFileBytes)
	}
	if err := check.Problems.Err(); err != nil {
		return err
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SaveRootFile(ctx, file); err != nil {
			return fmt.Errorf("storing the root file: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "root_file_save", 0, file.Name))
	})
}

// DeleteRootFile removes a root file.
func (s *Service) DeleteRootFile(ctx context.Context, actor access.Actor, name string) error {
	if err := actor.RequireAdministrator(); err != nil {
		return err
	}
	if !IsRootFileName(name) {
		return problem.New(problem.Invalid, "bad_root_file")
	}
	return s.Catalog.Write(ctx, func(tx *store.Tx) error {
		if err := tx.DeleteRootFile(ctx, name); err != nil {
			return fmt.Errorf("deleting the root file: %w", err)
		}
		return tx.Audit(ctx, actor.AuditEntry(s.Now(), "root_file_delete", 0, name))
	})
}
