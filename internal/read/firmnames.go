package read

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/table"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// FirmName is a firm's id and name, as they stand together in a bid or an award.
type FirmName struct{ ID, Name string }

// FirmNames holds the distinct firm names of each market.
type FirmNames map[string]map[FirmName]bool

func (f FirmNames) add(market, id, name string) {
	if id == "" {
		return
	}
	if f[market] == nil {
		f[market] = map[FirmName]bool{}
	}
	f[market][FirmName{id, name}] = true
}

// winnersSchema tells a table of awards by its headers, and reads no more of it than who won.
var winnersSchema = table.Schema{
	Fields: slices.Concat(keyFields[:1], fields{
		{Name: "winner_id", Kind: table.Firm}, {Name: "winner_name", Kind: table.Firm},
		{Name: "bidder_id", Kind: table.Firm}, {Name: "bidder_name", Kind: table.Firm},
	}),
	Required: [][]string{{"winner_id", "winner_name"}},
}

// ReadFirmNames reads the firms of files of bids and of awards. A table that names winners and no bidders is of awards.
// The other files are read as bids, or as awards if they lack the columns of bids or name no bidder.
func ReadFirmNames(sources []Source, o Options) (FirmNames, error) {
	names := FirmNames{}
	sources, err := rewindable(sources, cmp.Or(o.MaxBytes, input.DefaultMaxBytes))
	if err != nil {
		return nil, err
	}
	rest := slices.DeleteFunc(sources, func(s Source) bool { return names.addWinners(s, o) })
	if len(rest) == 0 {
		return names, nil
	}
	found, bidsErr := names.addBidders(rest, o)
	if found || bidsErr != nil && !lacksColumns(bidsErr) {
		return names, bidsErr
	}
	awards, err := tentatively(rest, o, ReadAwards)
	if lacksColumns(err) {
		return names, bidsErr
	}
	for i := range awards {
		names.add(awards[i].Market, awards[i].WinnerID, awards[i].WinnerName)
	}
	return names, err
}

func lacksColumns(err error) bool {
	setting, ok := errors.AsType[*input.SettingError](err)
	return ok && setting.Trouble == input.ColumnsMissing
}

// addWinners reports whether the source is a table of awards that could be read. Any other fault is met again when it
// is read in full.
func (f FirmNames) addWinners(s Source, o Options) bool {
	_, err := tentatively([]Source{s}, o, func(sources []Source, o Options) (struct{}, error) {
		r := &reading{Options: o, schema: &winnersSchema}
		r.takeTable = func(t *table.Table, market string, _ int64) error {
			if t.Column("bidder_id") != nil || t.Column("bidder_name") != nil {
				return errors.New("the table is of bids")
			}
			r.eachRow(t, market, nil, func(c *cells) error {
				name := c.text("winner_name")
				f.add(c.keys.at(c.row).Market, cmp.Or(c.text("winner_id"), name), name)
				return nil
			})
			return nil
		}
		return struct{}{}, r.read(sources)
	})
	return err == nil
}

func (f FirmNames) addBidders(sources []Source, o Options) (found bool, err error) {
	bids, err := tentatively(sources, o, ReadBids)
	if err != nil {
		return false, err
	}
	var opening tender.Opening
	for i := range bids.Len() {
		bids.Opening(i, &opening)
		for _, bid := range opening.Bids {
			found = found || bid.BidderID != ""
			f.add(opening.Market, bid.BidderID, bid.BidderName)
			for _, member := range bid.Members {
				f.add(opening.Market, member, "")
			}
		}
	}
	return found, nil
}

// tentatively reads rewindable sources from their start, and adds to the report only if it succeeds.
func tentatively[T any](sources []Source, o Options, read func([]Source, Options) (T, error)) (T, error) {
	for _, s := range sources {
		if buffer, ok := s.Reader.(*bytes.Reader); ok {
			_, _ = buffer.Seek(0, io.SeekStart) // which cannot fail
		}
	}
	o.Report = cmp.Or(o.Report, &Report{})
	before := *o.Report
	result, err := read(sources, o)
	if err != nil {
		*o.Report = before
	}
	return result, err
}

// rewindable holds in memory what can be read only once, such as standard input or a pipe. It takes a byte past the
// limit, so that the reader refuses the source as it would have.
func rewindable(sources []Source, limit int64) ([]Source, error) {
	sources = slices.Clone(sources)
	for i, s := range sources {
		if info, err := os.Stat(s.Name); s.Reader == nil && (err != nil || info.Mode().IsRegular()) {
			continue
		}
		content, err := readWhole(s, limit+1)
		if err != nil {
			return nil, err
		}
		sources[i].Reader = bytes.NewReader(content)
	}
	return sources, nil
}

func readWhole(s Source, limit int64) ([]byte, error) {
	if s.Reader == nil {
		file, err := os.Open(s.Name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		s.Reader = file
	}
	return io.ReadAll(io.LimitReader(s.Reader, limit))
}
