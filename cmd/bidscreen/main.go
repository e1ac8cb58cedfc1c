// Command bidscreen finds bid rigging in public procurement, in files or on Kafka.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/recommend"
)

func main() {
	kafka.CompressFaster()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// A recommender's file takes about four times its size in memory. By default Go would let as much garbage gather
// again, and twice as much while two models are held. Collecting sooner is cheap, as a model has few pointers.
const largeModelBytes, largeModelGCPercent = 32 << 20, 25

func collectSoonerIfLarge(kind string, bytes int) {
	if kind == recommend.Kind && bytes >= largeModelBytes && os.Getenv("GOGC") == "" {
		debug.SetGCPercent(largeModelGCPercent)
	}
}
