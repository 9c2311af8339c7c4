//go:build unix

package backup

import "golang.org/x/sys/unix"

// FreeSpace returns the bytes that this user may still write to a folder's disk.
func FreeSpace(dir string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return int64(disk.Bavail * uint64(disk.Bsize)), err
}
