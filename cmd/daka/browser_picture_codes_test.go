package main

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"daka/services/testkit/testenv"
)

func TestBrowserSavesPicturesWhoseCodeOpensTheFrontPage(t *testing.T) {
	t.Parallel()
	s := startServer(t, []string{"--data", t.TempDir()}, "--demo")
	s.await("/c/demo", "data-medal")
	b, front := newScriptedBrowser(t), s.url+"/c/demo"
	b.open(s.url + "/signin")
	b.fill("#code", s.printed(`with the code (\S+)`))
	b.follow("main button")
	for _, page := range []string{"/me/keepsake?name=on", "/bulletin/2026-12-09/picture", "/boards/students/overall/picture"} {
		b.open(front + page)
		testenv.Eventually(t, "the picture is drawn", func() bool { return b.text("#saving:not([hidden])") != "" })
		_, encoded, _ := strings.Cut(evaluate[string](b, `document.querySelector("[data-png]").src`), ",")
		picture, err := base64.StdEncoding.DecodeString(encoded)
		testenv.Must(t, err)
		file := filepath.Join(t.TempDir(), "picture.png")
		testenv.Must(t, os.WriteFile(file, picture, 0o600))
		found, err := exec.CommandContext(t.Context(), "zbarimg", "--quiet", "--raw", "-Sdisable", "-Sqrcode.enable", file).Output()
		if got := strings.TrimSpace(string(found)); got != front {
			t.Errorf("the code of %s holds %q (%v), want %s", page, got, err, front)
		}
	}
}
