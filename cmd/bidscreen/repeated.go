package main

import (
	"fmt"
	"slices"

	"github.com/alecthomas/kong"
)

// subjectOptions name what a command is about. Where one takes a single value, kong would keep the last and drop the others.
var subjectOptions = []string{"market", "company", "plot"}

// checkRepeats refuses a command line that names several subjects where the command takes one.
func checkRepeats(parsed *kong.Context) error {
	given := map[string]bool{}
	for _, step := range parsed.Path {
		flag := step.Flag
		if flag == nil || flag.IsSlice() || !slices.Contains(subjectOptions, flag.Name) {
			continue
		}
		if given[flag.Name] {
			return fmt.Errorf("--%s is given more than once, and this command takes one; run it once for each", flag.Name)
		}
		given[flag.Name] = true
	}
	return nil
}
