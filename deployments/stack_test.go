package deployments

import (
	"bytes"
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// rendered reads a file that .ci/deployments has made.
func rendered(t *testing.T, name string) string {
	dir := testenv.Variable(t, "BIDSCREEN_TEST_RENDERED", "the files that .ci/deployments renders")
	t.Parallel()
	return testenv.Read(t, filepath.Join(dir, name))
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// capture returns the group of a pattern that must match.
func capture(t *testing.T, pattern, text string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return match[1]
}

var taken sync.Map

func freeAddress(t *testing.T) string {
	for {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		testenv.Must(t, err)
		testenv.Must(t, listener.Close())
		if _, given := taken.LoadOrStore(listener.Addr().String(), true); !given {
			return listener.Addr().String()
		}
	}
}

// container is what a compose file or a manifest asks to have run.
type container struct {
	args   []string
	env    map[string]string
	mounts map[string]string // the volume at each path
	// local pairs each address in the container's settings with the loopback address that stands for it.
	local []string
	// ready is the container's own readiness check.
	ready func() bool
}

// stack stands for one container engine, with a folder for each volume.
type stack struct {
	t                    *testing.T
	dir, bin, entrypoint string
}

var building sync.Mutex

// newStack runs the Dockerfile's build line as it stands.
func newStack(t *testing.T) *stack {
	dockerfile := testenv.Read(t, "Dockerfile")
	s := &stack{t: t, dir: t.TempDir(), bin: t.TempDir(), entrypoint: capture(t, `ENTRYPOINT \["(.*)"\]`, dockerfile)}
	build := exec.Command("sh", "-c", capture(t, `RUN (.*go install.*)`, dockerfile))
	build.Dir = ".."
	build.Env = append(os.Environ(), "GOBIN="+s.bin)
	building.Lock() // the second stack then finds all in Go's cache
	defer building.Unlock()
	output(t, build)
	return s
}

func (s *stack) volume(name string) string {
	dir := filepath.Join(s.dir, name)
	testenv.Must(s.t, os.MkdirAll(dir, 0o700))
	return dir
}

// command is a program as it would run in a container. Only paths and addresses change, and nothing of this
// process's environment is passed on.
func (s *stack) command(c *container, argv ...string) *exec.Cmd {
	pairs := append([]string{filepath.Dir(s.entrypoint), s.bin}, c.local...)
	for path, volume := range c.mounts {
		pairs = append(pairs, path, s.volume(volume))
	}
	replacer := strings.NewReplacer(pairs...)
	localize := func(text string) string {
		changed := replacer.Replace(text)
		if strings.HasPrefix(text, "/") && changed == text {
			s.t.Fatalf("%s is on no volume", text)
		}
		return changed
	}
	var args []string
	for _, arg := range argv {
		args = append(args, localize(arg))
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*kafkatest.Timeout)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir = s.dir
	cmd.Env = []string{"TMPDIR=" + s.volume("tmp")}
	for name, value := range c.env {
		cmd.Env = append(cmd.Env, name+"="+localize(value))
	}
	return cmd
}

// bidscreen runs the image's entry point in a container, to its end.
func (s *stack) bidscreen(c *container, stdin string, args ...string) string {
	s.t.Helper()
	cmd := s.command(c, append([]string{s.entrypoint}, args...)...)
	cmd.Stdin = strings.NewReader(stdin)
	return output(s.t, cmd)
}

// start returns a function that stops the process as a container engine does, and says how it ended.
func start(t *testing.T, name string, cmd *exec.Cmd) (stop func() error) {
	var log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &log, &log
	testenv.Must(t, cmd.Start())
	stop = sync.OnceValue(func() error {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		return cmd.Wait()
	})
	t.Cleanup(func() {
		_ = stop()
		if t.Failed() {
			t.Logf("the end of the log of %s:\n%s", name, log.Bytes()[max(0, log.Len()-2000):])
		}
	})
	return stop
}

// java gives the arguments that run one of Kafka's own classes.
func java(t *testing.T, args ...string) []string {
	classpath := output(t, exec.Command("../.ci/kafka", "classpath"))
	return append([]string{"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xmx512m", "-cp", classpath}, args...)
}
