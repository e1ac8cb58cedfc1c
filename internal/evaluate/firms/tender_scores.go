package firms

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bidscreen/bidscreen/internal/score"
	"github.com/bidscreen/bidscreen/pkg/interaction/labelled"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

const (
	// folds is how many models score the training tenders, each those that it has not seen.
	folds = 5
	// ordinaryScore stands in for a tender that the model declines: it speaks for neither label.
	ordinaryScore = 0.5
)

// scoreTenders scores a draw's tenders with tender models that have learned from its training side alone: forests, or
// for another market starters. Each training tender is scored by a model that has not seen it, where the labels allow,
// so that a bar set on them suits new tenders. The map is nil where the labels are too few for any model.
func scoreTenders(ctx context.Context, d *draw, abroad bool, seed uint64) (map[*labelled.Tender]float64, error) {
	learned, all := slices.Concat(d.learned...), slices.Concat(slices.Concat(d.learned, d.tested)...)
	records, baselineOf := featuresOf(all)
	scoreOf := map[*labelled.Tender]float64{}
	assess := func(learnOn, tenders []*labelled.Tender) (enough bool, err error) {
		var examples []score.Example
		for _, t := range learnOn {
			examples = append(examples, score.Example{Record: records[t], Collusive: t.Class() == labelled.Collusive})
		}
		m, err := score.FitStarter(examples, baselineOf)
		if err == nil && !abroad {
			m, err = score.Train(ctx, examples, baselineOf, score.Options{Starter: m, Seed: seed, Threads: 1})
		}
		if _, few := errors.AsType[*score.LabelsError](err); few {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		scorer := score.Scorer{Model: m, BaselineOf: baselineOf, Budget: score.DefaultBudget}
		for _, t := range tenders {
			scoreOf[t] = scorer.Append(nil, records[t])[0].Score
			if math.IsNaN(scoreOf[t]) {
				scoreOf[t] = ordinaryScore
			}
		}
		return true, nil
	}
	enough, err := assess(learned, all)
	if err != nil || !enough {
		return nil, err
	}
	for fold := range folds {
		i := 0
		others, inFold := labelled.Split(learned, func(*labelled.Tender) bool {
			i++
			return i%folds == fold
		})
		if _, err := assess(others, inFold); err != nil {
			return nil, err
		}
	}
	return scoreOf, nil
}

func featuresOf(tenders []*labelled.Tender) (records map[*labelled.Tender]*tender.Features, baselineOf func(string) *score.Baseline) {
	records = map[*labelled.Tender]*tender.Features{}
	var extractor score.Extractor
	builders, baselines := map[string]*score.BaselineBuilder{}, map[string]*score.Baseline{}
	for _, t := range tenders {
		if records[t] != nil {
			continue
		}
		o, record := tender.Opening{Key: t.Key, AwardRule: tender.LowestPrice}, new(tender.Features)
		for _, amount := range t.Amounts {
			o.Bids = append(o.Bids, tender.Bid{Amount: amount})
		}
		extractor.Extract(&o, 0, record)
		builders[o.Market] = cmp.Or(builders[o.Market], new(score.BaselineBuilder))
		builders[o.Market].Add(record)
		records[t] = record
	}
	for name, builder := range builders {
		baselines[name] = builder.Baseline()
	}
	return records, func(name string) *score.Baseline { return baselines[name] }
}
