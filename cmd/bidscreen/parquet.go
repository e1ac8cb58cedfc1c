package main

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/bidscreen/bidscreen/internal/report/tables"
)

var errParquetOnTerminal = errors.New("a Parquet file cannot be shown in a terminal; send it to a file, as in: --format parquet > results.parquet")

// runInFormat runs a command, and makes a file of its rows where they are wanted as Parquet. A command that fails leaves
// that file without its footer, so that no reader takes some of the rows for all.
func runInFormat(command *kong.Context, t *terminal, stdout io.Writer) error {
	asksForParquet := func(flag *kong.Flag) bool { return command.FlagValue(flag) == tables.Parquet }
	if !slices.ContainsFunc(command.Flags(), asksForParquet) {
		return command.Run(t)
	}
	if file, ok := stdout.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return errParquetOnTerminal
	}
	rows := tables.NewParquetWriter(t.out)
	t.out = rows
	if err := command.Run(t); err != nil {
		return err
	}
	return rows.Close()
}
