package tender

import "github.com/bidscreen/bidscreen/pkg/screens"

// Features is one revision of a tender with its predictors.
type Features struct {
	Opening
	// Version's Activation is the one that a scorer must hold first. It is above 0 only where the trainer
	// sends a record again, to have it scored anew.
	Version Version `json:"version"`
	// Obstacle says why no model can assess the tender. It is empty where one can.
	Obstacle string `json:"obstacle"`
	// Sampled is true where the subgroups were drawn from 200 of the bids.
	Sampled bool `json:"sampled"`
	// Notes say what a reader of the result should know about the bids.
	Notes []string `json:"notes"`
	// Predictors are NaN where undefined. In events each is a field of its own.
	Predictors screens.Predictors `json:"-"`
}

// Assessable reports whether the record has predictors to judge by.
func (r *Features) Assessable() bool { return r.Obstacle == "" }
