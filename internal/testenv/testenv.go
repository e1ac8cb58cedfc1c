// Package testenv holds what all tests share: the commonest checks, and what becomes of a test that lacks a program or a
// data set. It skips, unless BIDSCREEN_TEST_STRICT is set, as in CI: there a skip would pass for a success, so it fails.
package testenv

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Missing ends a test for want of something, such as "kcat on PATH".
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("BIDSCREEN_TEST_STRICT") != "" {
		tb.Fatalf("needs %s, and BIDSCREEN_TEST_STRICT allows no skip", what)
	}
	tb.Skipf("needs %s", what)
}

// Slow leaves a test out under -short, as with the race detector. Why says what takes the time.
func Slow(tb testing.TB, why string) {
	tb.Helper()
	if testing.Short() {
		tb.Skipf("%s, which -short leaves out", why)
	}
}

// Full leaves a test to the checks before a release. Why says what makes it too long for CI.
func Full(tb testing.TB, why string) {
	tb.Helper()
	if os.Getenv("BIDSCREEN_TEST_FULL") == "" {
		tb.Skipf("%s: set BIDSCREEN_TEST_FULL=1", why)
	}
}

// Variable returns the environment variable that provides something. The value "off" leaves the test out even
// in CI, for the steps that leave it to another.
func Variable(tb testing.TB, name, what string) string {
	tb.Helper()
	value := os.Getenv(name)
	switch value {
	case "":
		Missing(tb, what+": set "+name)
	case "off":
		tb.Skipf("%s is off", name)
	}
	return value
}

// Python returns an interpreter that has the tests' packages.
func Python(tb testing.TB) string {
	tb.Helper()
	return Variable(tb, "BIDSCREEN_PYTHON", "a Python with the packages of .ci/requirements.txt")
}

// Program returns the path of the first of the names that is installed.
func Program(tb testing.TB, names ...string) string {
	tb.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Missing(tb, strings.Join(names, " or ")+" on PATH")
	return ""
}
