package wire

import "time"

// Step is one in the life of a publication.
type Step string

// A publication is begun before its first event is written, and done after its last.
const (
	Begun     Step = "begun"
	Kept      Step = "kept"
	Done      Step = "done"
	Withdrawn Step = "withdrawn"
)

// Publication is a step in the life of one use of publish, or of the console's upload.
type Publication struct {
	ID      string    `json:"id"`
	Step    Step      `json:"step"`
	At      time.Time `json:"at"`
	By      string    `json:"by"`
	Kind    string    `json:"kind"`
	Files   []string  `json:"files"`
	Markets []string  `json:"markets"` // empty: too many to list
	Events  int       `json:"events"`
	Digest  int64     `json:"digest"`
	// Kept marks the events that an earlier publication had stored already, so that they outlive its withdrawal.
	Kept []byte `json:"kept"`
}

// MarketName claims a market's name, or gives it up.
type MarketName struct {
	Market   string `json:"market"`
	Adopted  bool   `json:"adopted"`
	Released bool   `json:"released"`
}
