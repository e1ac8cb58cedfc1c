package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// node is an Apache Kafka node of a test's own, for the tests that secure it or kill it.
type node struct {
	t          *testing.T
	dir        string
	port       int
	properties []string
}

func needNodes(t *testing.T) {
	testenv.Variable(t, "BIDSCREEN_TEST_NODES", "Java and Maven, to start Apache Kafka nodes")
}

// freePort picks from below the range that the system hands to outgoing connections, so that one is still
// free when a killed process comes back for it.
func freePort() int {
	for {
		port := int(nextPort.Add(1))
		if listener, err := net.Listen("tcp", local(port)); err == nil {
			listener.Close()
			return port
		}
	}
}

var nextPort = func() *atomic.Int32 {
	var port atomic.Int32
	port.Store(int32(12000 + os.Getpid()%150*100))
	return &port
}()

func local(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

// startNodes starts a cluster. Each node also gets the properties given, and listeners after its own.
func startNodes(t *testing.T, count int, listeners string, properties ...string) (nodes []*node) {
	var voters []string
	for id := 1; id <= count; id++ {
		n := &node{t: t, dir: t.TempDir(), port: freePort()}
		controller := local(freePort())
		n.properties = append([]string{
			fmt.Sprint("node.id=", id), fmt.Sprint("offsets.topic.replication.factor=", count),
			fmt.Sprintf("listeners=PLAINTEXT://%s,CONTROLLER://%s%s", local(n.port), controller, listeners),
		}, properties...)
		nodes = append(nodes, n)
		voters = append(voters, fmt.Sprintf("%d@%s", id, controller))
		t.Cleanup(n.kill)
	}
	var starting errgroup.Group // none answers without a quorum
	for _, n := range nodes {
		n.properties = append(n.properties, "controller.quorum.voters="+strings.Join(voters, ","))
		starting.Go(n.start)
	}
	testenv.Must(t, starting.Wait())
	return nodes
}

func (n *node) start() error {
	if out, err := exec.Command("../.ci/kafka", append([]string{"start", n.dir, strconv.Itoa(n.port)}, n.properties...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

func (n *node) kill() {
	text, _ := os.ReadFile(filepath.Join(n.dir, "pid"))
	if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil {
		if process, err := os.FindProcess(pid); err == nil {
			_ = process.Kill()
		}
		testenv.Must(n.t, exec.Command("../.ci/kafka", "stop", n.dir).Run()) // waits for its end
	}
}
