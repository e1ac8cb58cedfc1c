// Command ocds times the reading of an OCDS file into openings (see job.py), and counts what they hold.
package main

import (
	"log"
	"math"
	"os"

	"github.com/bidscreen/bidscreen/bench/internal/measure"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: ocds FILE")
	}
	var report read.Report
	var made, priced int
	seconds := measure.Seconds(func() {
		report, made, priced = read.Report{}, 0, 0
		bids, err := read.ReadBids(read.Files(os.Args[1]), read.Options{Report: &report})
		measure.Check(err)
		var opening tender.Opening
		for i := range bids.Len() {
			bids.Opening(i, &opening)
			for _, bid := range opening.Bids {
				made++
				if !math.IsNaN(bid.Amount) {
					priced++
				}
			}
		}
	})
	measure.Report(map[string]float64{
		"seconds": seconds, "releases": float64(report.Rows), "bids": float64(made - report.OCDS.Tenderers), "amounts": float64(priced),
	})
}
