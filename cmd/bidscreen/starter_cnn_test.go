// Training gives the same bits only where the same operations are fused.
//go:build amd64 && !amd64.v3

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/interaction"
)

func TestPublicDataGivesTheEmbeddedCNN(t *testing.T) {
	testenv.Slow(t, "trains networks in full")
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		t.Skip("trains the starter, which needs AVX2 and FMA to come out the same")
	}
	card := succeed(t, "train", testenv.Shared(t, "data/bids/okinawa.csv"), "--kind", "cnn", "--starter", "--out", filepath.Join(t.TempDir(), "starter.cnn"))
	if id := interaction.Starter().ID(); !strings.Contains(card, id) || !strings.Contains(card, "CC BY-NC-ND") {
		t.Errorf("the embedded starter is %s, but the data gives\n%s", id, card)
	}
}
