package listing

import (
	"fmt"
	"io"
	"slices"

	"github.com/bidscreen/bidscreen/internal/identity"
	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/wording"
)

// MarketAliases is what was merged in a market, and what is suggested.
type MarketAliases struct {
	Market            string
	Merged, Suggested []identity.Alias
}

// Aliases lists aliases as the rows of a links file. It names their markets only where there are several, so that the
// links of one market hold whatever it is later called.
func Aliases(out Output, markets []MarketAliases) error {
	if out.Format == tables.Table {
		return aliasTable(out, markets)
	}
	columns := []string{"bidder_id", "other_id", "relation", "status", "score", "reasons"}
	if len(markets) > 1 {
		columns = append(columns, "market")
	}
	layout := tables.NewLayout(out.Format, columns...)
	return layout.Write(out.W, func(w io.Writer) error {
		var buf []byte
		for _, m := range markets {
			for _, a := range slices.Concat(m.Merged, m.Suggested) {
				row := layout.Row(buf[:0])
				row.Text(a.ID).Text(a.Other).Text("same").Text(string(a.Status)).Number(a.Score).List(a.Reasons)
				if len(markets) > 1 {
					row.Text(m.Market)
				}
				buf = row.End()
				if _, err := w.Write(buf); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// aliasTable gives the suggestions half of its rows, or more where few spellings were merged.
func aliasTable(out Output, markets []MarketAliases) error {
	var merged, suggested int
	for _, m := range markets {
		merged += len(m.Merged)
		suggested += len(m.Suggested)
	}
	rows := max(0, out.Rows)
	mergedRows := min(merged, max(rows/2, rows-suggested))
	sheet := tables.NewSheet("STATUS", "SCORE", "MARKET", "FIRM", "OTHER SPELLING")
	addAliases(sheet, markets, mergedRows, func(m MarketAliases) []identity.Alias { return m.Merged })
	addAliases(sheet, markets, rows-mergedRows, func(m MarketAliases) []identity.Alias { return m.Suggested })
	if err := sheet.Print(out.W); err != nil {
		return err
	}
	summary := fmt.Sprintf("%s merged, and %s suggested.", wording.Plural(merged, "spelling"), wording.Count(suggested))
	if merged+suggested > rows {
		summary += fmt.Sprintf(" %s shows more, and %s gives all.", out.MoreRows, out.AllRows)
	}
	_, err := fmt.Fprintln(out.W, summary)
	return err
}

func addAliases(sheet *tables.Sheet, markets []MarketAliases, rows int, of func(MarketAliases) []identity.Alias) {
	for _, m := range markets {
		market := ""
		if len(markets) > 1 {
			market = m.Market
		}
		shown := of(m)[:min(len(of(m)), rows)]
		for _, a := range shown {
			sheet.Add(string(a.Status), wording.Fixed(a.Score, 2), market, a.ID, a.Other)
			sheet.Explain(a.Reasons...)
		}
		rows -= len(shown)
	}
}
