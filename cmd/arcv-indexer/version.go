package main

import (
	"runtime"
	"runtime/debug"
)

// version is set by the linker in a release.
var version string

func currentVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}

func init() {
	register(&command{
		name: "version", group: groupOperate, summary: "print the version", examples: []string{"version --json"},
		run: func(inv *invocation) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			return inv.say(map[string]string{"version": currentVersion(), "go": runtime.Version(), "platform": platform},
				"arcv-indexer %s (%s, %s)", currentVersion(), runtime.Version(), platform)
		},
	})
}
