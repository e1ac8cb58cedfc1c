package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/bidscreen/bidscreen/pkg/recommend"
)

// A recommender's file takes about four times its size in memory. By default Go would let as much garbage gather
// again, and twice as much while two models are held. Collecting sooner is cheap, as a model has few pointers.
const largeModelBytes, largeModelGCPercent = 32 << 20, 25

func collectSoonerIfLarge(kind string, bytes int) {
	if kind == recommend.Kind && bytes >= largeModelBytes && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(largeModelGCPercent)
	}
}

// floodGarbageBytes is the garbage of some 6,000 openings. A featurizer keeps little, so in a flood Go would collect
// several times a second, and go over the events in flight each time.
const floodGarbageBytes = 64 << 20

// collectLater lets so much more garbage gather until stop is called. Go has no setting for a least heap, so it holds a
// block that is never touched, and so is never resident.
func collectLater() (stop func()) {
	block := make([]byte, floodGarbageBytes)
	return func() { runtime.KeepAlive(block) }
}
