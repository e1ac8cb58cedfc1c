//go:build unix

package e2e

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// blocksOf returns the code blocks in one language under a heading of docs/guides/platform.md.
func blocksOf(t *testing.T, heading, language string) (blocks []string) {
	page := testenv.Read(t, "../docs/guides/platform.md")
	_, section, _ := strings.Cut(page, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

// shell runs a script in the checkout to its end or, if until is not nil, until it prints a line that matches.
func shell(t *testing.T, script string, until *regexp.Regexp) {
	ctx, cancel := context.WithTimeout(t.Context(), kafkatest.Timeout)
	defer cancel()
	var errs strings.Builder
	cmd := exec.CommandContext(ctx, "sh", "-ec", script)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = "..", &errs, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "GOTMPDIR="+t.TempDir())
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	out, err := cmd.StdoutPipe()
	testenv.Must(t, err)
	testenv.Must(t, cmd.Start())
	printed, found := "", false
	for lines := bufio.NewScanner(out); !found && lines.Scan(); {
		printed += lines.Text() + "\n"
		found = until != nil && until.MatchString(lines.Text())
	}
	if found {
		cancel()
	}
	if err := cmd.Wait(); !found && (err != nil || until != nil) {
		t.Fatalf("%s\nended with %v, having printed:\n%s%s", script, err, printed, &errs)
	}
}

func TestTheExamplesInTheManualWork(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	for _, client := range []string{"Go", "Python", "kcat", "curl"} {
		t.Run(client, func(t *testing.T) {
			name := strings.ToLower(client)
			output := "avro"
			python := ""
			if client == "Python" {
				python = testenv.Python(t)
			} else {
				testenv.Program(t, name)
			}
			if client == "kcat" {
				output = "json"
			}
			s := newSite(t)
			p := s.run("gateway", "featurizer", "scorer", "markets", "--output", output)
			broker, _, _ := strings.Cut(s.brokers, ",")
			here := strings.NewReplacer("127.0.0.1:9092", broker, "127.0.0.1:8080", p.address(), " bidscreen.", " "+s.prefix, "python3 ", python+" ")
			scripts := blocksOf(t, client, "sh")
			if len(scripts) != 2 {
				t.Fatalf("%d scripts, want a producer and a consumer", len(scripts))
			}
			shell(t, here.Replace(scripts[0]), nil)
			s.drain()
			if flag := latest(s.tail("flags"), "roads")["from-"+name]; flag["status"] != "flagged" {
				t.Fatalf("the flag is %v", flag)
			}
			shell(t, here.Replace(scripts[1]), regexp.MustCompile("from-"+name+".*flagged"))
		})
	}
}

func TestTheManualQuotesTheExamplesAsTheyAre(t *testing.T) {
	for client, pattern := range map[string]string{"Go": "../examples/go/*/*.go", "Python": "../examples/python/*.py"} {
		paths, err := filepath.Glob(pattern)
		testenv.Must(t, err)
		quotes := blocksOf(t, client, strings.ToLower(client))
		if len(quotes) < 2 {
			t.Errorf("%s has %d quotations", client, len(quotes))
		}
		for _, quote := range quotes {
			if !slices.ContainsFunc(paths, func(path string) bool {
				source := testenv.Read(t, path)
				return strings.Contains(strings.Join(strings.Fields(source), " "), strings.Join(strings.Fields(quote), " "))
			}) {
				t.Errorf("no example has:\n%s", quote)
			}
		}
	}
}
