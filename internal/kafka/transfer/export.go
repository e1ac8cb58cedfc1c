package transfer

import (
	"context"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/kafka"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/pkg/wire"
)

// Options say what an export leaves out.
type Options struct {
	// WithoutFirms holds any id or spelling of each firm.
	WithoutFirms   []string
	WithoutMarkets []string
	// Progress, if set, is told how many events have been written.
	Progress func(done int)
}

// Report says what an export holds.
type Report struct {
	// Events counts them by topic.
	Events map[string]int
	Models int
	// Erased and Notes are known only while exporting. A note says what could not be carried over, and why.
	Erased []ErasedFirm
	Notes  []string
}

type exporter struct {
	Options
	bus *kafka.Bus
	// ends fixes what is exported. It lacks the topics that do not exist.
	ends   map[wire.Spec]kafka.Offsets
	remade map[wire.Spec]bool
	// markets are those in use, and withdrawn those that no longer are.
	markets, withdrawn []string
	metMarkets         map[string]bool // of those that are left out
	leftOutNames       scrubber        // finds their names in texts
	eraser             *eraser         // nil where no firm is left out

	file    *fileWriter
	written int
	report  Report
}

// Export writes a store's record, as it stands now, to a private file. It writes no event, so it also serves for topics
// that are refused. The file is written whole or not at all.
func Export(ctx context.Context, bus *kafka.Bus, path string, o Options) (Report, error) {
	x := &exporter{Options: o, bus: bus, metMarkets: map[string]bool{}, report: Report{Events: map[string]int{}}}
	if err := x.tidyOptions(); err != nil {
		return Report{}, err
	}
	err := writeFile(path, func(file *fileWriter) error {
		x.file = file
		for _, step := range []func(context.Context) error{
			x.findEnds, x.checkWhole, x.readMarkets, x.findFirms, x.exportMarkets, x.exportModels, x.exportReleases, x.exportEvents,
		} {
			if err := step(ctx); err != nil {
				return err
			}
		}
		return x.checkMarketsMet()
	})
	return x.report, err
}

func (x *exporter) tidyOptions() (err error) {
	x.WithoutMarkets = slices.Clone(x.WithoutMarkets)
	for i, name := range x.WithoutMarkets {
		x.WithoutMarkets[i], err = tender.NormalizeMarket(name)
		if err != nil {
			return err
		}
		x.leftOutNames.addMention(x.WithoutMarkets[i], remark)
	}
	return nil
}

// findEnds takes the publications last, so that every event's is among them.
func (x *exporter) findEnds(ctx context.Context) (err error) {
	x.ends, x.remade = map[wire.Spec]kafka.Offsets{}, map[wire.Spec]bool{}
	for _, topic := range slices.Backward(append(recordTopics(), wire.Models.Spec, wire.Features.Spec)) {
		x.remade[topic], err = x.bus.Remade(ctx, topic)
		if err != nil {
			return err
		}
		x.noteRemade(topic)
		exists, err := x.bus.Exists(ctx, topic)
		if err == nil && exists {
			x.ends[topic], err = x.bus.Ends(ctx, topic)
		}
		if err != nil {
			return err
		}
	}
	if len(x.ends) == 0 {
		return fmt.Errorf("there are no topics with the prefix %q", x.bus.Codec.Prefix)
	}
	return nil
}

func (x *exporter) noteRemade(topic wire.Spec) {
	switch {
	case !x.remade[topic] || topic == wire.Features.Spec:
	case topic == wire.Openings.Spec:
		x.notef("The topic %s was deleted once. Of what it held then, the export has each tender's latest revision on %s.", topic.Name, wire.Features.Name)
	default:
		x.notef("The topic %s was deleted once, and the export lacks what it held then.", topic.Name)
	}
}

// checkWhole keeps a part of a record from passing for all of it.
func (x *exporter) checkWhole(ctx context.Context) error {
	exists, err := x.bus.Exists(ctx, ImportsTopic)
	if err != nil || !exists {
		return err
	}
	unfinished, err := NewWatch(x.bus).Unfinished(ctx)
	if unfinished {
		x.notef("An import into this store has not finished, so the export has only part of that record.")
	}
	return err
}

func (x *exporter) readMarkets(ctx context.Context) (err error) {
	x.markets, x.withdrawn, err = x.bus.ReadMarketNames(ctx)
	return err
}

// leavesOut also notes that the store has the market.
func (x *exporter) leavesOut(market string) bool {
	if !slices.Contains(x.WithoutMarkets, market) {
		return false
	}
	x.metMarkets[market] = true
	return true
}

func (x *exporter) leavesOutModelsOf(market string) bool {
	return x.leavesOut(market) || slices.Contains(x.withdrawn, market)
}

// checkMarketsMet keeps a slip of typing from passing for an erasure.
func (x *exporter) checkMarketsMet() error {
	for _, market := range x.WithoutMarkets {
		if !x.metMarkets[market] {
			return fmt.Errorf("the store has no market %q", market)
		}
	}
	return nil
}

// findFirms reads the whole record once beforehand, since a firm's last spelling may come long after its first mention.
func (x *exporter) findFirms(ctx context.Context) error {
	if len(x.WithoutFirms) == 0 {
		return nil
	}
	x.eraser = &eraser{markets: map[string]*marketFirms{}, releaseNames: map[string]string{}}
	for _, in := range inputs {
		if err := in.survey(ctx, x); err != nil {
			return err
		}
	}
	if err := x.eraser.resolve(x.WithoutFirms); err != nil {
		return err
	}
	x.report.Erased = x.eraser.erasedFirms()
	return x.eachRelease(ctx, func(market string, e *entry) error { return x.eraser.learnFromRelease(market, e.value) })
}

// exportMarkets ends with the empty name, which says that all are there.
func (x *exporter) exportMarkets(ctx context.Context) error {
	for _, market := range append(slices.DeleteFunc(x.markets, x.leavesOut), "") {
		name := kafka.Event[wire.MarketName]{Value: wire.MarketName{Market: market, Adopted: true}}
		if err := marketNames.write(ctx, x, &name); err != nil {
			return err
		}
	}
	return nil
}

func (x *exporter) exportReleases(ctx context.Context) error {
	return x.eachRelease(ctx, func(market string, e *entry) (err error) {
		if x.eraser != nil {
			e.Key = x.eraser.scrub(e.Key, identifier)
			e.value, err = x.eraser.eraseFromRelease(market, e.value)
			if err != nil {
				return err
			}
		}
		return x.write(e)
	})
}

func (x *exporter) exportEvents(ctx context.Context) error {
	for _, in := range inputs {
		if err := in.export(ctx, x); err != nil {
			return err
		}
	}
	return nil
}

func (x *exporter) write(e *entry) error {
	x.report.Events[e.Topic]++
	x.written++
	if x.Progress != nil {
		x.Progress(x.written)
	}
	e.At = e.At.UTC()
	return x.file.write(e)
}

func (x *exporter) notef(format string, args ...any) {
	x.report.Notes = append(x.report.Notes, fmt.Sprintf(format, args...))
}
