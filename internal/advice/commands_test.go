package advice

import (
	"os/exec"
	"testing"
)

func FuzzAShellReadsAWordAsItsValue(f *testing.F) {
	for _, value := range []string{"", "/var/arcv.db", "it's", `a"b\`, "$HOME", "~", "*", "a b", "a;b&c", "=x", "#", "é", "a\nb", "`id`"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		word, fits := ShellWord(value)
		if !fits {
			return
		}
		got, err := exec.Command("/bin/sh", "-c", "printf '[%s]' "+word).Output()
		if err != nil || string(got) != "["+value+"]" {
			t.Fatalf("the shell reads %s as %s, want %q: %v", word, got, value, err)
		}
	})
}
