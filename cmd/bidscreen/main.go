// Command bidscreen finds bid rigging in public procurement, in files or on Kafka.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/bidscreen/bidscreen/internal/kafka"
)

func main() {
	kafka.CompressFaster()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
