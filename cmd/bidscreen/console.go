package main

import (
	"context"
	"net/http"
	"path/filepath"

	"go.uber.org/zap"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/services/console"
)

// openConsole keeps the index in the data folder. Where there is none, as in the demo, the index is temporary.
func (c *runCommand) openConsole(ctx context.Context, bus *kafka.Bus) (http.Handler, func(context.Context) error, error) {
	path := c.Index
	if path == "" && c.DataDir != "" {
		path = filepath.Join(c.DataDir, "console", "index.db")
	}
	site, err := console.Open(ctx, bus, path)
	if err != nil {
		return nil, nil, err
	}
	bus.Log.Info("the console is open", zap.String("url", c.url))
	return site, site.Run, nil
}
