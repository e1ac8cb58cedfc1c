package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"time"

	"go.uber.org/zap/zapcore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services"
	"github.com/bidscreen/bidscreen/services/demo"
	"github.com/bidscreen/bidscreen/services/trainer"
)

type demoCommand struct {
	Tenders     int    `default:"3000" help:"How many tenders to simulate."`
	Seed        uint64 `default:"1" help:"The same seed gives the same market."`
	KafkaListen string `default:"127.0.0.1:0" placeholder:"HOST:PORT" help:"Where the embedded broker listens (default: a free port)."`
	HTTP        string `name:"http" placeholder:"HOST:PORT" help:"Where the gateway and the console listen; loopback only (default: ${http}, or a free port if that is taken)."`
	Once        bool   `help:"Stop after showing the first results."`
}

func (*demoCommand) Help() string {
	return `It starts a broker in memory, every service and the console, publishes a simulated market that has cartels in it, and shows flagged tenders, a group and a recommendation. Then more tenders arrive, until you interrupt it. Nothing is kept.

Examples:

  bidscreen demo
  bidscreen demo --once --seed 7`
}

func (c *demoCommand) Run(ctx context.Context, t *terminal) error {
	d, err := demo.New(c.Seed, c.Tenders, t.meter)
	if err != nil {
		return err
	}
	if c.HTTP == "" {
		c.HTTP = orFreePort(serve.DefaultAddress)
	}
	quiet := logging{LogLevel: zapcore.WarnLevel}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return services.Run(ctx, services.Config{
		Kafka:         kafka.Config{Codec: &wire.Codec{Prefix: "bidscreen."}, Partitions: 1, Log: quiet.logger(t)},
		BrokerAddress: c.KafkaListen,
		HTTP:          serve.Config{Address: c.HTTP, Advice: servingAdvice},
		Trainer:       trainer.Config{Every: time.Hour},
		Beside: func(ctx context.Context, bus *kafka.Bus, console string) error {
			defer stop()
			return kafka.UnlessStopped(ctx, c.show(ctx, t, d, bus, console))
		},
	})
}

// orFreePort returns a loopback address if it can be listened on, and otherwise one that takes any free port.
func orFreePort(address string) string {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return "127.0.0.1:0"
	}
	defer listener.Close()
	return address
}

func (c *demoCommand) show(ctx context.Context, t *terminal, d *demo.Demo, bus *kafka.Bus, console string) error {
	t.tell("The console is at %s\nPublishing %s of a simulated market with %s, and no labels. Every name is invented.\n",
		console, wording.Plural(len(d.History), "tender"), wording.Plural(len(d.Market.Cartels()), "cartel"))
	flags, err := d.Screen(ctx, bus)
	if err != nil {
		return err
	}
	if err := printFirstFlags(t, d, flags); err != nil {
		return err
	}
	answer, err := d.Recommend(ctx, bus)
	if err != nil {
		return err
	}
	if err := printInvitations(t, answer); err != nil || c.Once {
		return err
	}
	t.tell("\nOpen the console: %s\nMore tenders now arrive, and new flags show there and below. Ctrl-C stops. To watch from another terminal:\n  bidscreen tail scores --brokers %s\n",
		console, bus.Brokers[0])
	return d.Continue(ctx, bus, func(news demo.Flags) error { return printFlags(t, news[tender.OfTender]) })
}

// demoRows is how many tenders and companies are shown, so that all fits on a screen.
const demoRows = 3

func printFirstFlags(t *terminal, d *demo.Demo, flags demo.Flags) error {
	tenders, groups := flags[tender.OfTender], flags[tender.OfGroup]
	if err := printFlags(t, tenders[:min(demoRows, len(tenders))]); err != nil {
		return err
	}
	if len(groups) > 0 {
		g := groups[0]
		sheet := tables.NewSheet("PRIORITY", "FLAGGED GROUP", "AT STAKE")
		sheet.Add(wording.Fixed(g.Priority, 3), wording.Plural(len(g.Members), "firm"), wording.Money(g.Stake, g.Currency))
		sheet.Explain("members: " + g.Title)
		sheet.Explain(g.Reasons...)
		fmt.Fprintln(t.out)
		if err := sheet.Print(t.out); err != nil {
			return err
		}
	}
	rigged, caught := d.Truth()
	_, err := fmt.Fprintf(t.out, "\n%s, %s and %s flagged. The simulation knows the truth: %d of those tenders were rigged, out of %d rigged in all.\nA flag is a lead, not proof.\n",
		wording.Plural(len(groups), "group"), wording.Plural(len(flags[tender.OfFirm]), "firm"), wording.Plural(len(tenders), "tender"), caught, rigged)
	return err
}

func printFlags(t *terminal, flags []tender.Flag) error {
	sheet := tables.NewSheet("PRIORITY", "FLAGGED", "DATE", "AT STAKE", "TITLE")
	for _, f := range flags {
		sheet.Add(wording.Fixed(f.Priority, 3), f.TenderID, f.Date.String(), wording.Money(f.Stake, f.Currency), f.Title)
		sheet.Explain(f.Reasons...)
	}
	return sheet.Print(t.out)
}

func printInvitations(t *terminal, answer *tender.Recommendation) error {
	sheet := tables.NewSheet("RANK", "COMPANY TO INVITE")
	for _, c := range answer.Companies[:min(demoRows, len(answer.Companies))] {
		sheet.Add(wording.Count(c.Rank), cmp.Or(c.Name, c.CompanyID))
		sheet.Explain(c.Reasons...)
	}
	heading := strings.TrimSpace(fmt.Sprintf("%s announces %q. %s", answer.Buyer, answer.Title, answer.Message))
	fmt.Fprintf(t.out, "\n%s\n", wording.Printable(heading))
	return sheet.Print(t.out)
}
