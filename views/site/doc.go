// Package site holds the pages for readers, students and guardians.
package site
