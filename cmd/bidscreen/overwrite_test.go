package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestNoCommandOverwritesAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	bids := succeed(t, "simulate", "--tenders", "50", "--labels")
	testenv.Must(t, os.MkdirAll("data/kafka", 0o700))
	for name, content := range map[string]string{
		"bids.csv": bids, "other.csv": bids, "bids.png": bids, "data/kafka/topics.json": `{"version":1,"topics":[]}`,
	} {
		testenv.Must(t, os.WriteFile(name, []byte(content), 0o600))
	}
	testenv.Must(t, os.Symlink("bids.csv", "soft.svg"))
	testenv.Must(t, os.Link("bids.csv", "hard.html"))
	succeed(t, "models", "export", "starter", "--out", "model.html")
	succeed(t, "accounts", "add", "portal", "--role", "platform", "--accounts", "accounts")
	absolute, err := filepath.Abs("bids.csv")
	testenv.Must(t, err)

	for _, c := range []struct{ command, kept, want string }{
		{"train bids.csv --out bids.csv", "bids.csv", "--out bids.csv would overwrite the input bids.csv"},
		{"train other.csv bids.csv --out data/../bids.csv", "bids.csv", "would overwrite the input"},
		{"train ABSOLUTE --out ./bids.csv", "bids.csv", "would overwrite the input"},
		{"train soft.svg --out bids.csv", "bids.csv", "would overwrite the input soft.svg"},
		{"firms bids.csv --plot B --out soft.svg", "bids.csv", "would overwrite the input"},
		{"report bids.csv --out case.csv --out hard.html", "hard.html", "--out hard.html would overwrite"},
		{"report bids.csv --model model.html --out model.html", "model.html", "the input --model model.html"},
		{"recommend --awards other.csv --companies bids.csv --out bids.csv", "bids.csv", "the input --companies"},
		{"evaluate tenders bids.png --plots .", "bids.png", "would overwrite the input"},
		{"train bids.csv --out accounts", "accounts", "a file of accounts"},
		{"run console --index accounts --kafka-listen 127.0.0.1:0 --http 127.0.0.1:0", "accounts", "a file of accounts"},
		{"train bids.csv --out data/kafka/topics.json", "data/kafka/topics.json", "the embedded broker"},
		{"models export starter --out other.csv", "other.csv", "holds data"},
		{"accounts add portal --role platform --accounts data/kafka/topics.json", "data/kafka/topics.json", "not an accounts file"},
	} {
		before, err := os.ReadFile(c.kept)
		testenv.Must(t, err)
		args := strings.Fields(c.command)
		if args[1] == "ABSOLUTE" {
			args[1] = absolute
		}
		_, stderr, status := call(t, args...)
		if after, _ := os.ReadFile(c.kept); status == 0 || !strings.Contains(stderr, c.want) || !bytes.Equal(before, after) {
			t.Errorf("%s ended with %d, and left %d of %d bytes: %s", c.command, status, len(after), len(before), stderr)
		}
	}
	for range 2 { // an earlier output may be replaced
		succeed(t, "models", "export", "starter", "--out", "starter")
		succeed(t, "models", "export", "starter", "--out", "model.json")
		succeed(t, "report", "bids.csv", "--out", "case.csv")
	}
}

func TestStandardStreamsAreGuardedToo(t *testing.T) {
	path := write(t, "bids.csv", "tender_id,amount\n1,100\n1,110\n")
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	testenv.Must(t, err)
	defer file.Close()
	var stderr strings.Builder
	if status := execute(t.Context(), []string{"screen", path}, file, &stderr); status == 0 || !strings.Contains(stderr.String(), "standard output goes to the input") {
		t.Errorf("appending to the input ended with %d: %s", status, &stderr)
	}
	stdin := os.Stdin
	defer func() { os.Stdin = stdin }()
	os.Stdin = file
	if _, stderr, status := call(t, "report", "-", "--out", path); status == 0 || !strings.Contains(stderr, "would overwrite the input -") {
		t.Errorf("writing over standard input ended with %d: %s", status, stderr)
	}
}
