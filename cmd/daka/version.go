package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// version is set by the linker in release builds.
var version string

type versionCommand struct{}

func (versionCommand) Run(p *process) error {
	name := version
	if build, ok := debug.ReadBuildInfo(); ok && name == "" {
		name = build.Main.Version
	}
	_, err := fmt.Fprintf(p.stdout, "daka %s %s %s/%s\n", name, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
