package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap/zapcore"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/serve"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
	"github.com/bidscreen/bidscreen/services/recommender"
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
	market, err := simulate.New(simulate.Config{Seed: c.Seed, Tenders: c.Tenders, Cartels: max(1, c.Tenders/750)})
	if err != nil {
		return err
	}
	if c.HTTP == "" {
		c.HTTP = orFreePort(serve.DefaultAddress)
	}
	services := runCommand{KafkaListen: c.KafkaListen, RetrainEvery: time.Hour, Serving: serving{HTTP: c.HTTP}, Kafka: connecting{
		Prefix: "bidscreen.", Partitions: 1, Logging: logging{LogLevel: zapcore.WarnLevel},
	}}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return services.serve(ctx, t, service{"demo", func(ctx context.Context, bus *kafka.Bus) error {
		defer stop()
		d := demo{
			t: t, bus: bus, market: market, console: services.url,
			flags: kafka.Cursor{Bus: bus, Topic: wire.Flags.Spec}, standing: map[string]tender.Flag{},
		}
		return kafka.UnlessStopped(ctx, d.play(ctx, c.Once))
	}})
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

// demo plays a procurement platform and an investigator.
type demo struct {
	t        *terminal
	bus      *kafka.Bus
	market   *simulate.Market
	console  string
	flags    kafka.Cursor
	standing map[string]tender.Flag // the highest version of each
}

func (d *demo) play(ctx context.Context, once bool) error {
	tenders := slices.Collect(d.market.Tenders())
	history, later := tenders[:len(tenders)*9/10], tenders[len(tenders)*9/10:]
	d.t.tell("The console is at %s\nPublishing %s of a simulated market with %s, and no labels. Every name is invented.\n",
		d.console, wording.Plural(len(history), "tender"), wording.Plural(len(d.market.Cartels()), "cartel"))
	if err := d.showFlags(ctx, history); err != nil {
		return err
	}
	if err := d.showRecommendation(ctx, history, later); err != nil || once {
		return err
	}
	d.t.tell("\nOpen the console: %s\nMore tenders now arrive, and new flags show there and below. Ctrl-C stops. To watch from another terminal:\n  bidscreen tail scores --brokers %s\n",
		d.console, d.bus.Brokers[0])
	for pace := time.Tick(time.Second); ; later = later[min(1, len(later)):] {
		select {
		case <-ctx.Done():
			return nil
		case <-pace:
		}
		next := later[:min(1, len(later))]
		if err := cmp.Or(publishEach(ctx, d.bus, wire.Openings, next, openingOf), publishEach(ctx, d.bus, wire.Awards, next, awardOf)); err != nil {
			return err
		}
		news, err := d.newFlags(ctx)
		if err == nil {
			err = printFlags(d.t, news[tender.OfTender])
		}
		if err != nil {
			return err
		}
	}
}

func openingOf(t *simulate.Tender) *tender.Opening { return &t.Opening }
func awardOf(t *simulate.Tender) *tender.Award     { return &t.Award }
func noticeOf(t *simulate.Tender) *tender.Notice   { return &t.Notice }

func publishEach[S, T any](ctx context.Context, bus *kafka.Bus, topic *wire.Topic[T], items []S, event func(*S) *T) error {
	out := bus.NewOutbox("demo")
	for i := range items {
		if err := kafka.Put(ctx, out, topic, event(&items[i])); err != nil {
			return err
		}
	}
	return out.Flush(ctx)
}

// newFlags returns, by kind, the flags that were raised since the last call and still stand, the most urgent first.
func (d *demo) newFlags(ctx context.Context) (map[tender.Subject][]tender.Flag, error) {
	before := maps.Clone(d.standing)
	err := d.flags.CatchUp(ctx, kafka.Decoded(ctx, d.bus, wire.Flags, func(e *kafka.Event[tender.Flag]) error {
		if id := e.Value.ID(); e.Value.Version.Compare(d.standing[id].Version) > 0 {
			d.standing[id] = e.Value
		}
		return nil
	}))
	news := map[tender.Subject][]tender.Flag{}
	for _, f := range slices.SortedFunc(maps.Values(d.standing), func(a, b tender.Flag) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.ID(), b.ID()))
	}) {
		if f.Status == tender.Flagged && before[f.ID()].Status != tender.Flagged {
			news[f.Kind] = append(news[f.Kind], f)
		}
	}
	return news, err
}

func (d *demo) showFlags(ctx context.Context, history []simulate.Tender) error {
	if err := publishEach(ctx, d.bus, wire.Openings, history, openingOf); err != nil {
		return err
	}
	if _, err := retrain(ctx, d.t, d.bus, nil, true); err != nil {
		return err
	}
	flags, err := d.newFlags(ctx)
	if err != nil {
		return err
	}
	tenders, groups := flags[tender.OfTender], flags[tender.OfGroup]
	if err := printFlags(d.t, tenders[:min(3, len(tenders))]); err != nil {
		return err
	}
	if len(groups) > 0 {
		g := groups[0]
		sheet := tables.NewSheet("PRIORITY", "FLAGGED GROUP", "AT STAKE")
		sheet.Add(wording.Fixed(g.Priority, 3), wording.Plural(len(g.Members), "firm"), wording.Money(g.Stake, g.Currency))
		sheet.Explain("members: " + g.Title)
		sheet.Explain(g.Reasons...)
		fmt.Fprintln(d.t.out)
		if err := sheet.Print(d.t.out); err != nil {
			return err
		}
	}
	rigged, caught := 0, 0
	for i := range history {
		if t := &history[i]; t.Rigged {
			if rigged++; d.standing[(&tender.Flag{Kind: tender.OfTender, Key: t.Opening.Key}).ID()].Status == tender.Flagged {
				caught++
			}
		}
	}
	_, err = fmt.Fprintf(d.t.out, "\n%s, %s and %s flagged. The simulation knows the truth: %d of those tenders were rigged, out of %d rigged in all.\nA flag is a lead, not proof.\n",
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

// showRecommendation trains on the awards so far, announces the tenders to come, and shows the answer to the first.
func (d *demo) showRecommendation(ctx context.Context, history, later []simulate.Tender) error {
	companies := slices.Collect(d.market.Companies())
	if err := cmp.Or(publishEach(ctx, d.bus, wire.Companies, companies, func(c *tender.Company) *tender.Company { return c }),
		publishEach(ctx, d.bus, wire.Awards, history, awardOf)); err != nil {
		return err
	}
	if _, err := retrain(ctx, d.t, d.bus, nil, false); err != nil {
		return err
	}
	// The first notice goes ahead, so that its answer does not wait for the others'.
	if err := cmp.Or(publishEach(ctx, d.bus, wire.Notices, later[:1], noticeOf), recommender.Await(ctx, d.bus, nil)); err != nil {
		return err
	}
	var answer tender.Recommendation
	if err := kafka.Replay(ctx, d.bus, wire.Recommendations, func(e *kafka.Event[tender.Recommendation]) error {
		answer = e.Value
		return nil
	}); err != nil {
		return err
	}
	sheet := tables.NewSheet("RANK", "COMPANY TO INVITE")
	for _, c := range answer.Companies[:min(3, len(answer.Companies))] {
		sheet.Add(wording.Count(c.Rank), cmp.Or(c.Name, c.CompanyID))
		sheet.Explain(c.Reasons...)
	}
	heading := strings.TrimSpace(fmt.Sprintf("%s announces %q. %s", answer.Buyer, answer.Title, answer.Message))
	fmt.Fprintf(d.t.out, "\n%s\n", wording.Printable(heading))
	return cmp.Or(sheet.Print(d.t.out), publishEach(ctx, d.bus, wire.Notices, later[1:], noticeOf))
}
