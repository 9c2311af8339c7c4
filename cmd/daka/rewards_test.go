package main

import "testing"

func TestRewardAddPrintsOnlyTheID(t *testing.T) {
	t.Parallel()
	i := newInstallation(t)
	i.create("read")
	i.refuses("stock: ", "reward", "add", "--title", "书签", "--cost", "5", "--stock", "many")
	i.refuses("opens-at: ", "reward", "add", "--title", "书签", "--cost", "5", "--stock", "9", "--opens-at", "soon")
	if id := i.daka("reward", "add", "--title", "书签", "--cost", "5", "--stock", "9"); id != "1\n" {
		t.Errorf("got %q", id)
	}
	i.prints("\uFEFFreward,school,class,student_no,name,status\n", "export", "claims")
	i.prints("compared each reward's count", "verify")
}
