package recommend

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/wording"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/columns"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/evidence"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/ledger"
	"github.com/bidscreen/bidscreen/pkg/recommend/internal/terms"
	"github.com/bidscreen/bidscreen/pkg/recommend/register"
)

// Kind names recommenders in the registry and in their files.
const Kind = "recommender"

// Version 2 added the words of the titles, the geography, and the features of reach.
const fileVersion = 2

// Model recommends for the markets that it was trained on. It is safe for concurrent use.
type Model struct {
	names   []string // sorted
	markets []*marketModel
	file    []byte
	id      string
}

// marketModel is one market's part of a model. The file holds the first six fields, and the rest is rebuilt from them.
type marketModel struct {
	ledger    *ledger.Ledger
	register  *register.Register
	forest    *ledger.Forest
	ranker    ranker
	titles    *terms.Corpus
	geography *evidence.Geography

	index   *evidence.Index
	numbers map[string]int32   // of the ledger's winners, by id
	rows    []int              // for each of those, its row in the register, or -1
	seated  map[string][]int32 // some of the winners of each province
	awarded map[uint64]bool    // by the key of a tender
}

func (m *marketModel) link(prepared *evidence.Prepared) {
	l := m.ledger
	m.index = prepared.Index(l.Len(), m.forest, m.geography)
	m.geography = m.index.Geography()
	m.numbers, m.rows, m.awarded = make(map[string]int32, l.IDs.Len()), make([]int, l.IDs.Len()), make(map[uint64]bool, l.Len())
	for c := range l.IDs.Len() {
		m.rows[c] = -1
		if m.index.Won(int32(c)) {
			m.numbers[l.IDs.At(c)] = int32(c)
		}
	}
	for row := range m.register.Len() {
		if c, ok := m.numbers[m.register.IDs.At(row)]; ok {
			m.rows[c] = row
		}
	}
	m.seated = m.winnersByProvince()
	for t, key := range l.Keys {
		m.awarded[key] = len(l.Winners.At(t)) > 0
	}
}

func (m *marketModel) code(c *columns.Coder, version uint32) {
	m.ledger.Code(c)
	m.register.Code(c)
	m.forest.Code(c, m.ledger)
	if version > 1 {
		m.ranker.Code(c, evidence.Width)
		m.titles.Code(c, m.ledger.Len())
		m.geography.Code(c, m.ledger)
		return
	}
	m.ranker.Code(c, evidence.FirstWidth)
	if c.Reading() {
		m.ranker.widen(evidence.Width)
		m.titles = terms.NewCorpus(&m.ledger.Titles)
	}
}

func (m *Model) seal() error {
	payload, err := columns.Encode(func(c *columns.Coder) {
		names := columns.TextsOf(len(m.names), func(i int) string { return m.names[i] })
		c.Texts(&names)
		for _, market := range m.markets {
			market.code(c, fileVersion)
		}
	})
	m.name(envelope.Seal(Kind, fileVersion, payload))
	return err
}

func (m *Model) name(file []byte) {
	m.file, m.id = file, fmt.Sprintf("%s-%.6x", Kind, sha256.Sum256(file))
}

// Load reads what Bytes returned, in this release or an earlier one. Its errors are those of package envelope.
func Load(file []byte) (*Model, error) {
	payload, version, err := envelope.Open(file, Kind, fileVersion)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	var naming sync.WaitGroup
	naming.Go(func() { m.name(file) })
	defer naming.Wait()
	if err := columns.Decode(payload, func(c *columns.Coder) {
		var names columns.Texts
		c.Texts(&names)
		for i := 0; i < names.Len() && c.Reading(); i++ {
			m.names = append(m.names, names.At(i))
			m.markets = append(m.markets, &marketModel{
				ledger: &ledger.Ledger{}, register: &register.Register{}, forest: &ledger.Forest{}, titles: &terms.Corpus{}, geography: &evidence.Geography{},
			})
			m.markets[i].code(c, version)
		}
	}); err != nil {
		return nil, err
	}
	for _, market := range m.markets {
		market.link(evidence.Prepare(market.ledger, market.titles))
	}
	return m, nil
}

// ID names the model by its content.
func (m *Model) ID() string { return m.id }

// Bytes is the model's file, which the caller must not change.
func (m *Model) Bytes() []byte { return m.file }

// Markets lists the markets that the model has a history of.
func (m *Model) Markets() []string { return slices.Clone(m.names) }

// Knows reports whether the model has a history of a market. A nil model has none.
func (m *Model) Knows(market string) bool { return m.market(market) != nil }

// market is nil where the model is, or where it has no history of the market.
func (m *Model) market(name string) *marketModel {
	if m != nil {
		if i, found := slices.BinarySearch(m.names, name); found {
			return m.markets[i]
		}
	}
	return nil
}

// Card says, in a line for each market, what the model learned from.
func (m *Model) Card() string {
	lines := make([]string, len(m.names))
	for i, market := range m.markets {
		order := "a fixed order"
		if market.ranker.Learned() {
			order = "an order learned from them"
		}
		lines[i] = fmt.Sprintf("market %q: %s in %s, with %s; %s in the register", m.names[i],
			wording.Plural(len(market.ledger.Winners.Items), "win"),
			wording.Plural(market.ledger.Len(), "tender"), order, wording.Count(market.register.Len()))
	}
	return strings.Join(lines, "\n")
}
