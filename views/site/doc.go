// Package site holds the templates of the public pages, the embeds, and the pages of students and guardians.
package site
