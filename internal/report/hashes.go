package report

import (
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// File is an input, with the SHA-256 of its bytes.
type File struct{ Name, Hash string }

// Inputs hashes the very bytes that are read, which a pipe gives only once. The zero value is ready.
type Inputs struct {
	inputs []input
	opened []*os.File
}

type input struct {
	name   string
	reader io.Reader
	sum    hash.Hash
}

// Open returns a reader of an input that also hashes it. Without a reader, name is the path to open.
func (in *Inputs) Open(name string, r io.Reader) (io.Reader, error) {
	if r == nil {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		in.opened = append(in.opened, file)
		r = file
	}
	sum := sha256.New()
	in.inputs = append(in.inputs, input{filepath.Base(name), r, sum})
	return io.TeeReader(r, sum), nil
}

// Files returns the hashes. It reads what is left of each input, since a format may end before its file does.
func (in *Inputs) Files() (files []File, err error) {
	for _, one := range in.inputs {
		if _, err := io.Copy(one.sum, one.reader); err != nil {
			return nil, err
		}
		files = append(files, File{one.name, hex.EncodeToString(one.sum.Sum(nil))})
	}
	return files, nil
}

// Close closes the files that Open opened.
func (in *Inputs) Close() {
	for _, file := range in.opened {
		_ = file.Close() // it was only read
	}
}

// The fields of an opening as its topic gives them in JSON, so that anyone can check a case's hash against the topic.
var (
	openingLayout = tables.NewLayout(tables.JSONL, "market", "tender_id", "lot_id", "revision", "tender_status", "date", "currency", "estimate",
		"award_rule", "buyer", "title", "category", "region", "bids")
	bidLayout = tables.NewLayout(tables.JSONL, "bidder_id", "bidder_name", "amount", "currency", "winner", "bid_status", "members", "fault")
)

// hashOpenings hashes the tenders' data as JSON Lines. It leaves scores out, so a file and the topics give the same hash.
func hashOpenings(tenders []*Entry) string {
	sum := sha256.New()
	var line []byte
	for _, e := range tenders {
		line = appendOpening(line[:0], &e.Score.Opening)
		sum.Write(line)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func appendOpening(line []byte, o *tender.Opening) []byte {
	revision := "null"
	if o.Revision != nil {
		revision = strconv.FormatInt(*o.Revision, 10)
	}
	bids := make([]string, len(o.Bids))
	for i, b := range o.Bids {
		row := bidLayout.Row(nil)
		row.Text(b.BidderID).Text(b.BidderName).Number(b.Amount).Text(b.Currency).Bool(b.Winner).Text(string(b.Status)).List(b.Members).Text(b.Fault)
		bids[i] = strings.TrimSuffix(string(row.End()), "\n")
	}
	row := openingLayout.Row(line)
	row.Text(o.Market).Text(o.TenderID).Text(o.LotID).Raw(revision).Text(string(o.Standing)).Text(o.Date.String()).Text(o.Currency).Number(o.Estimate)
	row.Text(o.AwardRule).Text(o.Buyer).Text(o.Title).Text(o.Category).Text(o.Region).Raw("[" + strings.Join(bids, ",") + "]")
	return row.End()
}
