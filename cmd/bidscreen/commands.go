package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/progress"
	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/report"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/wording"
)

type commands struct {
	Demo     demoCommand     `cmd:"" group:"Try it" help:"Run everything on a simulated market."`
	Simulate simulateCommand `cmd:"" group:"Try it" help:"Write a simulated market as CSV."`

	Check     checkCommand     `cmd:"" group:"Files" help:"Say how a file is understood, and how much of it can be assessed."`
	Screen    screenCommand    `cmd:"" group:"Files" help:"Score tenders, and flag the suspicious ones with reasons."`
	Firms     firmsCommand     `cmd:"" group:"Files" help:"Score firms by their tenders and whom they bid with."`
	Groups    groupsCommand    `cmd:"" group:"Files" help:"Find groups of firms that may be cartels."`
	Aliases   aliasesCommand   `cmd:"" group:"Files" help:"List the spellings that were merged into one firm, and suggest more."`
	Report    reportCommand    `cmd:"" group:"Files" help:"Write a printable case file on a market, a group, a firm or a tender."`
	Recommend recommendCommand `cmd:"" group:"Files" help:"Rank companies for notices, or notices for a company."`
	Features  featuresCommand  `cmd:"" group:"Files" help:"Compute the 81 predictors of each tender."`
	Train     trainCommand     `cmd:"" group:"Files" help:"Train a model on labelled tenders."`
	Evaluate  evaluateCommand  `cmd:"" group:"Files" help:"Measure the methods on data whose truth is known."`

	Run          runCommand          `cmd:"" group:"Kafka" help:"Run the services."`
	Publish      publishCommand      `cmd:"" group:"Kafka" help:"Send files to the services."`
	Publications publicationsCommand `cmd:"" group:"Kafka" help:"List what was published."`
	Withdraw     withdrawCommand     `cmd:"" group:"Kafka" help:"Take back a publication or a market."`
	Tail         tailCommand         `cmd:"" group:"Kafka" help:"Print a topic as JSON Lines."`
	Retrain      retrainCommand      `cmd:"" group:"Kafka" help:"Retrain on all that was published, and wait for it."`
	Models       modelsCommand       `cmd:"" group:"Kafka" help:"List, show, export, pin and roll back models."`
	Audit        auditCommand        `cmd:"" group:"Kafka" help:"Draw a random sample of tenders to review."`
	DeadLetters  deadLettersCommand  `cmd:"" group:"Kafka" help:"List the events that were refused, or replay them."`
	Export       exportCommand       `cmd:"" group:"Kafka" help:"Copy the record to a file, with or without some firms and markets."`
	Import       importCommand       `cmd:"" group:"Kafka" help:"Load an export into an empty store."`

	Accounts accountsCommand `cmd:"" group:"Access" help:"Make and remove the accounts of the gateway and the console."`

	Version kong.VersionFlag `env:"-" help:"Print the version."`
}

// grammarFor leaves out the other commands where the first argument names one. Setting them all up takes kong longer
// than a small file takes to screen.
func grammarFor(args []string) any {
	all := reflect.TypeFor[commands]()
	version, _ := all.FieldByName("Version")
	for field := range all.Fields() {
		if _, isCommand := field.Tag.Lookup("cmd"); isCommand && len(args) > 0 && args[0] == strings.ToLower(field.Name) {
			return reflect.New(reflect.StructOf([]reflect.StructField{field, version})).Interface()
		}
	}
	return new(commands)
}

// terminal is where a command writes: results to out, and all else to err.
type terminal struct {
	out, err io.Writer
	meter    *progress.Meter
	read     read.Report // on all the files that the command reads
}

func (t *terminal) tell(format string, args ...any) {
	fmt.Fprintln(t.err, wording.PrintableLines(fmt.Sprintf(format, args...)))
}

// Exit statuses.
const (
	failed      = 1
	misused     = 2
	interrupted = 130
)

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	answered := false // by --help or --version
	parser := kong.Must(grammarFor(args),
		kong.Name("bidscreen"),
		kong.Description("Finds bid rigging in public procurement. A flag is a lead, never proof.\n\nEvery option also has a BIDSCREEN_* variable. Start with: bidscreen demo"),
		kong.DefaultEnvars("BIDSCREEN"), kong.Writers(stdout, stderr),
		kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, WrapUpperBound: 110}),
		kong.Vars{
			"version": report.Version(), "budget": fmt.Sprint(score.DefaultBudget), "partitions": strconv.Itoa(kafka.DefaultPartitions),
			"trees": strconv.Itoa(score.DefaultTrees), "services": serviceNames(), "topics": topicNames(), "local": localBroker,
			"http": serve.DefaultAddress, "proxyHeader": serve.DefaultProxyHeader,
		})
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err == nil && !answered {
		err = refuseHarm(command)
	}
	meter := progress.New(stderr)
	t := &terminal{out: meter.Clearing(stdout), err: meter.Clearing(stderr), meter: meter}
	defer meter.Clear()
	switch {
	case answered:
		return 0
	case err != nil:
		t.tell("bidscreen: %v\nFor usage, add --help.", err)
		return misused
	}
	command.BindTo(ctx, (*context.Context)(nil))
	switch err := runInFormat(command, t, stdout); {
	case err == nil:
		if summary := strings.TrimSpace(t.read.Summary()); summary != "" {
			t.tell("%s", summary)
		}
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		t.tell("bidscreen: interrupted")
		return interrupted
	default:
		t.tell("bidscreen: %s", withAdvice(err))
		return failed
	}
}
