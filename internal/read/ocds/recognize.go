package ocds

import (
	"bytes"

	"github.com/go-faster/jx"

	"github.com/bidscreen/bidscreen/internal/read/input"
)

// maxSearchedBytes bounds how far into a file a telling key is looked for. What is searched is held in memory.
const maxSearchedBytes = 64 << 20

// Recognize tells OCDS from other JSON by the keys of the first object in the head of a text.
func Recognize(head []byte) bool { return cluesIn(head).showOCDS() }

// RecognizeStream is Recognize for any input, and reads on past the head while that leaves it open. Nothing must have
// been read from the stream, which then still gives all.
func RecognizeStream(in *input.Stream) (bool, error) {
	if in.Format != input.JSON {
		return false, nil
	}
	for {
		c := cluesIn(in.Head)
		if c.showOCDS() || c.flat || c.whole || len(in.Head) >= maxSearchedBytes {
			return c.showOCDS(), nil
		}
		if grown, err := in.GrowHead(); err != nil || !grown {
			return false, err
		}
	}
}

func cluesIn(head []byte) *clues {
	c := &clues{Walker: input.NewWalker(&input.Stream{Reader: bytes.NewReader(head), Head: head})}
	c.first()
	return c
}

func (c *clues) showOCDS() bool {
	return c.sure || !c.flat && c.nested && (c.ocid || c.Err() != nil) // the head may end before the ocid
}

// clues are what the keys of the first object show.
type clues struct {
	*input.Walker
	sure, ocid, nested bool
	flat               bool // it has a key of a table
	whole              bool // its end was seen
}

// first looks into the first element of a list, or of the list that it wraps.
func (c *clues) first() {
	seen := false
	c.Each(func() {
		if seen {
			c.Skip()
			return
		}
		seen = true
		c.Object(c.member)
		c.whole = c.whole || c.Err() == nil
	})
}

func (c *clues) member(key []byte) {
	kind := c.Next()
	switch string(key) {
	case "releases", "compiledRelease", "versionedRelease", "publishedDate", "initiationType", "parties", "publicationPolicy":
		c.sure = true
	case "ocid":
		c.ocid = true
	case "amount", "tender_id":
		c.flat = true
	case "tender", "planning", "bids", "buyer":
		c.nested = c.nested || kind == jx.Object
	case "tag", "awards", "contracts", "auctions":
		c.nested = c.nested || kind == jx.Array
	}
	if input.Wraps(key) && kind == jx.Array {
		c.first()
	} else {
		c.Skip()
	}
}
