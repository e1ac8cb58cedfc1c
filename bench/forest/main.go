// Command forest times pkg/forest on the task in a folder (see job.py), and leaves its answers and its trees there.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/pkg/forest"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: forest FOLDER TREES")
	}
	path := func(name string) string { return filepath.Join(os.Args[1], name) }
	trees, err := strconv.Atoi(os.Args[2])
	measure.Check(err)
	data := forest.Data{Rows: measure.Read[float32](path("rows")), Labels: measure.Read[int32](path("labels"))}
	data.Width = len(data.Rows) / len(data.Labels)
	data.Classes = int(slices.Max(data.Labels)) + 1
	queries := measure.Read[float32](path("queries"))
	answers := make([]float64, len(queries)/data.Width)

	var f *forest.Forest
	figures := map[string]float64{"train": measure.Seconds(func() {
		f, _, err = forest.Train(context.Background(), data, forest.Config{Trees: trees, Threads: 1})
		measure.Check(err)
	})}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	figures["bytes"] = float64(memory.Sys)

	answer := f.Score
	if data.Classes > 2 {
		answer = func(row []float32) float64 { return float64(f.Top(row, 1)[0].Class) }
	}
	figures["alone"] = measure.Seconds(func() {
		for i := range answers {
			answers[i] = answer(queries[i*data.Width : (i+1)*data.Width])
		}
	})
	if data.Classes == 2 {
		figures["batched"] = measure.Seconds(func() { f.ScoreBatch(queries, answers) })
		measure.WriteTrees(path("nodes"), f)
	}
	measure.Write(path("answers"), answers)
	measure.Report(figures)
}
