package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bidscreen/bidscreen/internal/kafka/kafkatest"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestAFullDiskRefusesWritesAndLosesNothingAcknowledged(t *testing.T) {
	testenv.Slow(t, "runs the services for long")
	if len(kafkatest.External()) > 0 {
		t.Skip("is about the embedded broker")
	}
	s := newSite(t)
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=48m"); err != nil {
		t.Skipf("needs the right to mount a small disk: %v", err)
	}
	t.Cleanup(func() { testenv.Must(t, syscall.Unmount(disk, syscall.MNT_DETACH)) })
	services := []string{"featurizer", "scorer", "markets", "trainer", "--data-dir", filepath.Join(disk, "data")}
	first := s.run(services...)
	before := s.simulated("before.csv", "--tenders", "500")
	s.do("publish", before)

	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 48<<20), 0o600); err == nil {
		t.Fatal("the disk did not fill")
	}
	during := "tender_id,amount\n"
	for i := range 6000 {
		during += fmt.Sprintf("t%d,%d\n", i/3, 100_000+i*7919%20_011)
	}
	s.write("during.csv", during)
	if _, stderr, err := s.try("publish", "during.csv", "--market", "during"); err == nil {
		t.Fatalf("a full disk acknowledged a file: %s", stderr)
	}

	testenv.Must(t, os.Remove(filler))
	s.do("publish", "during.csv", "--market", "during") // with no restart
	first.kill()
	if !strings.Contains(first.log.String(), "no space left") {
		t.Error("the log does not name the cause")
	}
	s.brokers = ""
	s.run(services...)
	s.do("retrain", "--rescore")
	s.sameAsScreen("simulated", before)
	s.sameAsScreen("during", "during.csv")
}
