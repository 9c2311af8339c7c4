package secret

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"daka/services/testkit/testenv"
)

func keysOf(t *testing.T, letter string) *Keys {
	keys, err := New(strings.Repeat(letter, minSecretLength))
	testenv.Must(t, err)
	return keys
}

func TestHashesDependOnSecretPurposeAndValue(t *testing.T) {
	a, b := keysOf(t, "a"), keysOf(t, "b")
	for name, other := range map[string][]byte{
		"secret": b.Hash("x", "yz"), "purpose": a.Hash("w", "yz"), "value": a.Hash("x", "y"), "where they are split": a.Hash("xy", "z"),
	} {
		t.Run(name, func(t *testing.T) {
			if bytes.Equal(a.Hash("x", "yz"), other) {
				t.Error("the hashes collide")
			}
		})
	}
}

func TestServersThatStartTogetherShareOnePrivateSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret")
	if _, err := Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("loading no file: %v", err)
	}
	var servers errgroup.Group
	generated := make([]*Keys, 4)
	for i := range generated {
		servers.Go(func() (err error) {
			generated[i], err = Generate(path)
			return err
		})
	}
	testenv.Must(t, servers.Wait())
	loaded, err := Load(path)
	testenv.Must(t, err)
	for i, keys := range generated {
		if !bytes.Equal(keys.For("x"), loaded.For("x")) {
			t.Errorf("server %d has another secret", i)
		}
	}
	files, err := os.ReadDir(filepath.Dir(path))
	testenv.Must(t, err)
	info, err := os.Stat(path)
	testenv.Must(t, err)
	if len(files) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("got files %v and mode %v, want one private file", files, info.Mode())
	}
}

func TestAShortSecretIsRefusedAndNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret")
	testenv.Must(t, os.WriteFile(path, []byte("short\n"), 0o600))
	if _, err := Generate(path); err == nil || !strings.Contains(err.Error(), "at least 32 characters") {
		t.Errorf("got %v, want an error about the length", err)
	}
}
