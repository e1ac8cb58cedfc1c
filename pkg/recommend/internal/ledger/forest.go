package ledger

import (
	"context"
	"math"

	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
)

// PaperTrees is the size of the paper's forest.
const PaperTrees = 75

// A notice's fields are its facets, each as its place in sorted order, then its measures, then its date.
const fields = Facets + Measures + 1

// Forest predicts a winner from the fields of a notice, with a class for each of a ledger's companies, as in
// García Rodríguez et al. (2020). It is safe for concurrent use.
type Forest struct {
	ledger *Ledger
	fields []int32 // those that vary: the rest would only waste the draws at each split
	trees  *forest.Forest
}

// TrainForest grows a forest on the awards among a ledger's first n tenders.
func TrainForest(ctx context.Context, l *Ledger, n int, config forest.Config) (*Forest, *forest.Report, error) {
	f := &Forest{ledger: l}
	for field := range int32(fields) {
		first := math.Float32bits(fieldValue(l, 0, field))
		for t := range n {
			if math.Float32bits(fieldValue(l, t, field)) != first || field == fields-1 {
				f.fields = append(f.fields, field)
				break
			}
		}
	}
	data := forest.Data{Width: len(f.fields), Classes: l.IDs.Len()}
	for t := range n {
		for _, winner := range l.Winners.At(t) {
			data.Labels = append(data.Labels, winner)
			for _, field := range f.fields {
				data.Rows = append(data.Rows, fieldValue(l, t, field))
			}
		}
	}
	// With so few fields, the usual square root would leave most splits without a telling one to choose.
	config.Candidates = (len(f.fields) + 1) / 2
	var report *forest.Report
	var err error
	f.trees, report, err = forest.Train(ctx, data, config)
	return f, report, err
}

func fieldValue(l *Ledger, t int, field int32) float32 {
	switch {
	case field < Facets:
		return unlessZero(l.Facets[field].Of[t])
	case field < fields-1:
		return l.Measures[field-Facets][t]
	}
	return unlessZero(l.Dates[t])
}

func unlessZero(x int32) float32 {
	if x == 0 {
		return float32(math.NaN())
	}
	return float32(x)
}

// Top returns up to k companies, the likeliest first.
func (f *Forest) Top(q *Query, k int) []forest.Vote {
	var all, row [fields]float32
	for facet, text := range q.Facets {
		place, found := f.ledger.Facets[facet].Values.Find(text)
		all[facet] = unlessZero(int32(place))
		if !found {
			all[facet] -= 0.5 // between its neighbours, which in a hierarchy of codes are the most like it
		}
	}
	copy(all[Facets:], q.Measures[:])
	all[fields-1] = unlessZero(int32(q.Date))
	if !q.Date.Known() {
		all[fields-1] = unlessZero(f.ledger.Dates[f.ledger.Len()-1])
	}
	for i, field := range f.fields {
		row[i] = all[field]
	}
	return f.trees.Top(row[:len(f.fields)], k)
}

// Code writes or reads a forest that was trained on the given ledger.
func (f *Forest) Code(c *columns.Coder, l *Ledger) {
	var file []byte
	var err error
	if f.trees != nil {
		file, err = f.trees.MarshalBinary()
	}
	columns.Numbers(c, &f.fields)
	columns.Numbers(c, &file)
	c.References(f.fields, fields)
	if c.Reading() {
		f.ledger = l
		f.trees, err = forest.Unmarshal(file)
	}
	c.Require(err == nil && f.trees != nil && f.trees.Width() == len(f.fields) && len(f.fields) <= fields && f.trees.Classes() == l.IDs.Len(), "the forest")
}
