package score_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bidscreen/bidscreen/internal/read"
	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/internal/stats"
	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/simulate"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// known is a tender with the truth about it.
type known struct {
	*tender.Features
	label   tender.Label
	members int
}

// market is the tenders of a file, which may be of several markets.
type market []known

var publicMarkets sync.Map

// public reads one of the public data sets, as a market of that name.
func public(tb testing.TB, name string) market {
	tb.Helper()
	if m, ok := publicMarkets.Load(name); ok {
		return m.(market)
	}
	bids, err := read.ReadBids(read.Files(testenv.Shared(tb, "data/bids/"+name+".csv")), read.Options{Market: name, Labels: true})
	if err != nil {
		tb.Fatal(err)
	}
	var extractor score.Extractor
	m := make(market, bids.Len())
	for i := range m {
		var opening tender.Opening
		m[i] = known{new(tender.Features), bids.Label(i), bids.Members(i)}
		extractor.Extract(&opening, bids.Opening(i, &opening), m[i].Features)
	}
	publicMarkets.Store(name, m)
	return m
}

func simulated(tb testing.TB, config simulate.Config) (m market) {
	tb.Helper()
	source, err := simulate.New(config)
	if err != nil {
		tb.Fatal(err)
	}
	for t := range source.Tenders() {
		m = append(m, known{extract(t.Opening), t.Label(), len(t.Colluders)})
	}
	return m.where(assessable)
}

// withCartels has about as many rigged tenders as honest ones.
func withCartels(tb testing.TB, name string, seed uint64) market {
	tb.Helper()
	return simulated(tb, simulate.Config{Market: name, Seed: seed, Tenders: 1000, Regions: 2, Trades: 2, Cartels: 4})
}

func extract(o tender.Opening) *tender.Features {
	if err := o.Normalize(); err != nil {
		panic(err)
	}
	r := new(tender.Features)
	new(score.Extractor).Extract(&o, 0, r)
	return r
}

// bidding is a tender of the default market, whose bidders are named A, B, C and so on.
func bidding(amounts ...float64) known {
	o := tender.Opening{TenderID: fmt.Sprint(amounts)}
	for i, amount := range amounts {
		o.Bids = append(o.Bids, tender.Bid{BidderName: string(rune('A' + i)), Amount: amount})
	}
	return known{Features: extract(o)}
}

// alone is what the model makes of a file of this one tender.
func (k known) alone(with *score.Model) tender.Assessment { return market{k}.screen(with)[0] }

// changed is a copy of the market in which each opening was changed.
func (m market) changed(change func(*tender.Opening)) market {
	m = slices.Clone(m)
	for i := range m {
		o := m[i].Opening
		o.Bids = slices.Clone(o.Bids)
		change(&o)
		m[i].Features = extract(o)
	}
	return m
}

// convert changes an opening's currency.
func convert(o *tender.Opening, rate float64) {
	o.Estimate *= rate
	o.Floor *= rate
	o.Ceiling *= rate
	for i := range o.Bids {
		o.Bids[i].Amount *= rate
	}
}

func (m market) renamed(name string) market {
	return m.changed(func(o *tender.Opening) { o.Market = name })
}

func (m market) shuffled(seed uint64) market {
	m = slices.Clone(m)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(m), func(i, j int) { m[i], m[j] = m[j], m[i] })
	return m
}

func mentions(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

func (m market) where(keep func(known) bool) market {
	return slices.DeleteFunc(slices.Clone(m), func(k known) bool { return !keep(k) })
}

func collusive(k known) bool   { return k.label == tender.Collusive }
func competitive(k known) bool { return k.label == tender.Competitive }
func labelled(k known) bool    { return collusive(k) || competitive(k) }
func assessable(k known) bool  { return k.Assessable() }

func (m market) examples() (examples []score.Example) {
	for _, k := range m.where(labelled) {
		examples = append(examples, score.Example{Record: k.Features, Collusive: collusive(k)})
	}
	return examples
}

func (m market) records() (records []*tender.Features) {
	for _, k := range m {
		records = append(records, k.Features)
	}
	return records
}

func (m market) baselines() func(string) *score.Baseline {
	builders := map[string]*score.BaselineBuilder{}
	baselines := map[string]*score.Baseline{}
	for _, k := range m {
		if builders[k.Market] == nil {
			builders[k.Market] = new(score.BaselineBuilder)
		}
		builders[k.Market].Add(k.Features)
	}
	for name, builder := range builders {
		baselines[name] = builder.Baseline()
	}
	return func(name string) *score.Baseline { return baselines[name] }
}

// assess judges the tenders against the baselines of within.
func (m market) assess(with *score.Model, within market, budget float64) []tender.Assessment {
	return m.assessedBy(score.Scorer{Model: with, BaselineOf: within.baselines(), Budget: budget})
}

// against judges the tenders against one baseline, which may be nil.
func (m market) against(with *score.Model, baseline *score.Baseline) []tender.Assessment {
	return m.assessedBy(score.Scorer{Model: with, BaselineOf: func(string) *score.Baseline { return baseline }, Budget: score.DefaultBudget})
}

func (m market) assessedBy(scorer score.Scorer) (out []tender.Assessment) {
	for _, s := range scorer.Append(nil, m.records()...) {
		out = append(out, s.Assessment)
	}
	return out
}

// screen is what a user gets by default from a file of these tenders.
func (m market) screen(with *score.Model) []tender.Assessment {
	return m.assess(with, m, score.DefaultBudget)
}

func flaggedShare(out []tender.Assessment) float64 {
	var tally stats.Tally
	for _, a := range out {
		tally.Add(true, a.Status == tender.Flagged)
	}
	return tally.CatchRate()
}

func (m market) auc(out []tender.Assessment) float64 {
	return m.aucOf(func(i int) float64 { return out[i].Score })
}

func (m market) aucOf(score func(i int) float64) float64 {
	scores, truth := make([]float64, len(m)), make([]bool, len(m))
	for i, k := range m {
		scores[i], truth[i] = score(i), collusive(k)
	}
	return stats.AUC(scores, truth)
}

// must returns a function that takes a call's two results, and fails the test on an error.
func must(tb testing.TB) func(*score.Model, error) *score.Model {
	return func(m *score.Model, err error) *score.Model {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return m
	}
}
