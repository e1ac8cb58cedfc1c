package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/markets"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "bidscreen-e2e-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// These tests mostly wait for rebalances, so by default more run at once than a small machine has cores.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	status := m.Run()
	os.RemoveAll(buildDir)
	os.Exit(status)
}

var build = sync.OnceValues(func() (string, error) {
	// The test cache notices only what this process looks at, so look at the command's sources.
	for _, dir := range []string{"cmd", "services", "pkg", "internal"} {
		_ = filepath.WalkDir(filepath.Join("..", dir), func(path string, _ fs.DirEntry, err error) error {
			_, _ = os.Stat(path)
			return err
		})
	}
	binary := filepath.Join(buildDir, "bidscreen.exe")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/bidscreen").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
})

// site is one deployment: its own topics, its own folder, and the processes that serve it.
type site struct {
	t       *testing.T
	dir     string
	prefix  string
	brokers string // empty until the embedded broker has started
}

func newSite(t *testing.T) *site {
	t.Parallel()
	return &site{t: t, dir: t.TempDir(), prefix: kafkatest.Prefix(), brokers: strings.Join(kafkatest.External(), ",")}
}

func (s *site) command(ctx context.Context, args ...string) *exec.Cmd {
	binary, err := build()
	testenv.Must(s.t, err)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir = s.dir
	cmd.Env = append(os.Environ(), "BIDSCREEN_PREFIX="+s.prefix, "BIDSCREEN_BROKERS="+s.brokers, "BIDSCREEN_PARTITIONS=2",
		"BIDSCREEN_KAFKA_LISTEN=127.0.0.1:0", "BIDSCREEN_HTTP=127.0.0.1:0", "BIDSCREEN_LOG_FORMAT=json")
	return cmd
}

// try runs a command to its end.
func (s *site) try(args ...string) (stdout, stderr string, err error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*kafkatest.Timeout)
	defer cancel()
	var out, errs bytes.Buffer
	cmd := s.command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// do runs a command that must succeed, and returns its results.
func (s *site) do(args ...string) string {
	s.t.Helper()
	stdout, stderr, err := s.try(args...)
	if err != nil {
		s.t.Fatalf("bidscreen %s: %v\n%s", strings.Join(args, " "), err, stderr)
	}
	return stdout
}

// process is a running `bidscreen run`.
type process struct {
	cmd *exec.Cmd
	// started is the log line that says what runs where.
	started row
	ended   chan struct{}
	log     strings.Builder // complete once ended is closed
}

// run starts services and waits until they say so. With no broker yet, they bring the embedded one.
func (s *site) run(args ...string) *process {
	s.t.Helper()
	p := &process{cmd: s.command(context.Background(), append([]string{"run"}, args...)...), ended: make(chan struct{})}
	stderr, err := p.cmd.StderrPipe()
	testenv.Must(s.t, err)
	testenv.Must(s.t, p.cmd.Start())
	started := make(chan row, 1)
	go func() {
		defer close(p.ended)
		for lines := bufio.NewScanner(io.TeeReader(stderr, &p.log)); lines.Scan(); {
			if line := (row{}); json.Unmarshal(lines.Bytes(), &line) == nil && line["msg"] == "running" {
				started <- line
			}
		}
		_ = p.cmd.Wait()
	}()
	s.t.Cleanup(func() {
		p.kill()
		if strings.Contains(p.log.String(), "WARNING: DATA RACE") {
			s.t.Error("the race detector found a race")
		}
		if s.t.Failed() {
			s.t.Logf("log of run %s:\n%s", strings.Join(args, " "), p.log.String())
		}
	})
	select {
	case p.started = <-started:
		s.brokers = p.started.text("brokers")
	case <-p.ended:
		s.t.Fatalf("run ended at once: %s", p.log.String())
	}
	return p
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.ended
}

// stop asks the process to drain, which must end it cleanly.
func (p *process) stop(t *testing.T) {
	t.Helper()
	testenv.Must(t, p.cmd.Process.Signal(syscall.SIGTERM))
	<-p.ended
	if !p.cmd.ProcessState.Success() {
		t.Errorf("SIGTERM ended the process with %v", p.cmd.ProcessState)
	}
}

// bus lets a test write and read the site's topics as a platform's own program would.
func (s *site) bus() *kafka.Bus {
	bus := kafka.New(kafka.Config{Brokers: strings.Split(s.brokers, ","), Codec: &wire.Codec{Prefix: s.prefix}, Partitions: 2, Patience: kafkatest.Timeout})
	s.t.Cleanup(bus.Close)
	return bus
}

// drain waits until all that was published has become scores and flags.
func (s *site) drain() {
	s.t.Helper()
	bus := s.bus()
	testenv.Must(s.t, bus.Await(s.t.Context(), "featurizer", wire.Openings.Spec, nil))
	testenv.Must(s.t, bus.Await(s.t.Context(), "scorer", wire.Features.Spec, nil))
	testenv.Must(s.t, markets.Await(s.t.Context(), bus, nil))
}

// write puts a file in the site's folder and returns its name.
func (s *site) write(name, content string) string {
	testenv.Must(s.t, os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o600))
	return name
}

// row is a line of JSON.
type row map[string]any

func (r row) text(field string) string {
	text, _ := r[field].(string)
	return text
}

// rows runs a command that prints JSON Lines.
func (s *site) rows(args ...string) (rows []row) {
	s.t.Helper()
	for line := range strings.Lines(s.do(args...)) {
		var r row
		testenv.Must(s.t, json.Unmarshal([]byte(line), &r))
		rows = append(rows, r)
	}
	return rows
}

func (s *site) tail(topic string) []row {
	s.t.Helper()
	return s.rows("tail", topic, "--until-end")
}

// latest keeps a market's highest version of each tender, as the docs tell consumers to.
func latest(rows []row, market string) map[string]row {
	byTender := map[string]row{}
	for _, r := range rows {
		id := r.text("tender_id") + r.text("lot_id")
		if id != "" && r["market"] == market && r.text("version") >= byTender[id].text("version") {
			byTender[id] = r
		}
	}
	return byTender
}
