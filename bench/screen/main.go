// Command screen unpacks the file named model in a folder for the peers (see judge.py): its trees, and the votes
// that turn a vote into a score and set the threshold.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/forest"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: screen FOLDER")
	}
	path := func(name string) string { return filepath.Join(os.Args[1], name) }
	file, err := os.ReadFile(path("model"))
	measure.Check(err)
	payload, _, err := envelope.Open(file, score.FileKind, score.FileVersion)
	measure.Check(err)
	var content struct {
		Forests [1]struct {
			Forest      []byte    `json:"forest"`
			Competitive []float64 `json:"competitive"`
			HeldBack    []float64 `json:"held_back"`
		} `json:"forests"`
	}
	measure.Check(json.Unmarshal(payload, &content))
	learned := content.Forests[0]
	f, err := forest.Unmarshal(learned.Forest)
	measure.Check(err)
	measure.WriteTrees(path("nodes"), f)
	measure.Write(path("competitive"), learned.Competitive)
	measure.Write(path("held_back"), learned.HeldBack)
}
