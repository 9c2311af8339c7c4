//go:build unix

package daemon

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"daka/services/testkit/testenv"
)

// Folder returns a temporary folder that another user can be given, unlike those of t.TempDir.
func Folder(t testing.TB) string {
	dir, err := os.MkdirTemp("", "daka-test-") //nolint:usetesting // see above
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, os.RemoveAll(dir)) })
	return dir
}

// Disk is a small file system of its own.
type Disk struct {
	t   testing.TB
	Dir string
}

// MountDisk mounts a tmpfs, which takes root on Linux. For others it skips the test.
func MountDisk(t testing.TB) Disk {
	t.Helper()
	if runtime.GOOS != "linux" || os.Getuid() != 0 {
		t.Skip("a disk that can be filled needs root on Linux")
	}
	dir := Folder(t)
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=256m,mode=700", "tmpfs", dir).CombinedOutput(); err != nil {
		t.Fatalf("mounting a tmpfs: %v: %s", err, output)
	}
	t.Cleanup(func() { testenv.Must(t, exec.Command("umount", dir).Run()) })
	return Disk{t: t, Dir: dir}
}

// Fill leaves no room on the disk until free is called.
func (d Disk) Fill() (free func()) {
	d.t.Helper()
	ballast, err := os.Create(filepath.Join(d.Dir, "ballast"))
	testenv.Must(d.t, err)
	defer ballast.Close()
	for block := make([]byte, 1<<20); err == nil; {
		_, err = ballast.Write(block)
	}
	if !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatal(err)
	}
	return func() { testenv.Must(d.t, os.Remove(ballast.Name())) }
}
