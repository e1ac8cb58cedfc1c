package recommend

import (
	"context"
	"fmt"
	"slices"

	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/forest"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// PaperWinners is how many winners the paper predicts for a tender.
const PaperWinners = 5

// Paper is the method of García Rodríguez et al. (2020): a forest predicts the likeliest winners, and the
// register adds the companies that are like them. It is safe for concurrent use.
type Paper struct {
	// OutOfBagError is the share of past awards that the forests get wrong, where it was asked for.
	OutOfBagError float64

	model   *Model
	forests map[*marketModel]*ledger.Forest
}

// Paper grows the paper's forest on the history that the model holds. The forest is many times the size of
// that history, and so is not kept in the file.
func (m *Model) Paper(ctx context.Context, outOfBag bool, progress func(done, total int)) (*Paper, error) {
	p := &Paper{model: m, forests: map[*marketModel]*ledger.Forest{}}
	var wrong, awards float64
	for _, market := range m.markets {
		trees, report, err := ledger.TrainForest(ctx, market.ledger, market.ledger.Len(), forest.Config{Trees: ledger.PaperTrees, OutOfBag: outOfBag, Progress: progress})
		if err != nil {
			return nil, err
		}
		p.forests[market] = trees
		n := float64(len(market.ledger.Winners.Items))
		wrong += report.Error * n
		awards += n
	}
	p.OutOfBagError = wrong / awards
	return p, nil
}

// group is a notice's predicted winners that are active, and those of them that the register describes.
type group struct {
	*marketModel
	query     ledger.Query
	predicted []tender.Candidate
	examples  []example
}

func (p *Paper) group(n *tender.Notice, count int, by register.Factors) *group {
	g := &group{marketModel: p.model.market(n.Market), query: ledger.NewQuery(n)}
	if g.marketModel == nil {
		return nil
	}
	for _, vote := range p.forests[g.marketModel].Top(&g.query, g.ledger.IDs.Len()) {
		if len(g.predicted) == count {
			break
		}
		if !g.active(vote.Class) {
			continue
		}
		if g.rows[vote.Class] >= 0 {
			g.examples = append(g.examples, g.example(&g.query, vote.Class, len(g.predicted), by))
		}
		g.predicted = append(g.predicted, g.candidate(vote.Class, vote.Share, []string{"has " + wording.Percent(vote.Share, 1) + " of the forest's vote"}))
	}
	return g
}

func (g *group) predicts(id string) bool {
	return slices.ContainsFunc(g.predicted, func(c tender.Candidate) bool { return c.CompanyID == id })
}

// size counts the predicted winners and the companies like them.
func (g *group) size() int {
	size := len(g.predicted)
	g.eachLookalike(g.examples, func(_ *example, row int) {
		if !slices.ContainsFunc(g.examples, func(e example) bool { return e.row == row }) {
			size++
		}
	})
	return size
}

// Recommend lists up to top of a notice's group: so many predicted winners, then the companies like them, the
// closest in trade and place first.
func (p *Paper) Recommend(n *tender.Notice, predicted int, by register.Factors, top int) tender.Recommendation {
	g := p.group(n, predicted, by)
	if g == nil {
		return noHistory(n)
	}
	list := slices.Clone(g.predicted[:min(len(g.predicted), top)])
	unlessPredicted := func(l lookalike) float64 {
		if g.predicts(g.register.IDs.At(l.row)) {
			return 0
		}
		return 1
	}
	for _, l := range g.bestLookalikes(&g.query, g.examples, top-len(list), unlessPredicted) {
		c := g.introduce(&g.query, l)
		c.Score = min(c.Score, list[len(list)-1].Score)
		list = append(list, c)
	}
	notes := g.lacks(&g.query, false)
	if missing := len(g.predicted) - len(g.examples); missing > 0 && g.register.Len() > 0 {
		notes = append(notes, fmt.Sprintf("the register lacks %d of the predicted winners, so nothing like them was added", missing))
	}
	if len(list) == top && g.size() > top {
		notes = append(notes, fmt.Sprintf("the group has %s companies, and the first %s are listed", wording.Count(g.size()), wording.Count(top)))
	}
	return p.model.answer(n, list, notes)
}

// Group says how large a notice's whole group is, and how many of the given companies are in it.
func (p *Paper) Group(n *tender.Notice, predicted int, by register.Factors, companies []string) (size, members int) {
	g := p.group(n, predicted, by)
	if g == nil {
		return 0, 0
	}
	others := slices.DeleteFunc(slices.Clone(companies), g.predicts)
	members = len(companies) - len(others)
	g.eachLookalike(g.examples, func(_ *example, row int) {
		if slices.Contains(others, g.register.IDs.At(row)) {
			members++
		}
	})
	return g.size(), members
}

// Winners returns the ids of up to k predicted winners, the likeliest first.
func (p *Paper) Winners(n *tender.Notice, k int) (ids []string) {
	if g := p.group(n, k, register.Factors{}); g != nil {
		for _, c := range g.predicted {
			ids = append(ids, c.CompanyID)
		}
	}
	return ids
}
