package wire

import (
	"bytes"
	"testing"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestARareFieldOfOneBidAmongPlainOnesSurvives(t *testing.T) {
	for _, rare := range []tender.Bid{{}, {Fault: "x"}, {Round: 1}, {Variant: "x"}, {Basis: tender.Percent},
		{Items: []tender.Item{{Name: "x"}}}, {SetAside: tender.Unpriced}} {
		for place := range 3 {
			in, out := tender.Score{Opening: tender.Opening{Bids: make([]tender.Bid, 3)}}, tender.Score{}
			in.Bids[place] = rare
			unchecked, codec := &Topic[tender.Score]{Spec: Scores.Spec}, &Codec{}
			testenv.Must(t, unchecked.Decode(t.Context(), codec, must(unchecked.Encode(t.Context(), codec, nil, &in)), &out))
			if got, want := Scores.AppendJSON(nil, &out), Scores.AppendJSON(nil, &in); !bytes.Equal(got, want) {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}
