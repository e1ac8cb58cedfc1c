package raster

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestBidsAreScaledBetweenTheLowestAndHighestInAnyCurrency(t *testing.T) {
	// A quarter and a half of the 254 inner places, counted from 1.
	want := []Dot{{64, 0, 3}, {64, Highest, 3}, {64, 128, 3}}
	for _, rate := range []float64{1, 0.1, 1.0937, 157.3, 1e-9, 1e12} {
		var v View
		if !v.Add([]float64{100 * rate, 140 * rate, 110 * rate, 120 * rate}, 2) || !slices.Equal(v.Dots, want) {
			t.Errorf("at a rate of %v the dots are %v, want %v", rate, v.Dots, want)
		}
	}
}

func TestTendersWithNoShapePlotNothing(t *testing.T) {
	for _, amounts := range [][]float64{{5}, {5, 5, 5}, {5, 6, math.NaN()}, {5, 6, math.Inf(1)}} {
		var v View
		if v.Add(amounts, 0) || !reflect.DeepEqual(v, View{}) {
			t.Errorf("%v gave %+v", amounts, v)
		}
	}
	var v View
	if v.Add([]float64{5, 6}, 0, 1) || v.Tenders != 0 {
		t.Errorf("an ally was plotted: %+v", v)
	}
	if v.Add([]float64{5, 6}, 0); v.Tenders != 1 || v.Shaped != 0 || len(new(Canvas).Tensor(nil, &v, 32)) != 0 {
		t.Errorf("one rival belongs in the picture and not in the tensor: %+v", v)
	}
}

func TestATensorIgnoresOrderAndHowBusyTheFirmIs(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	var canvas Canvas
	for range 50 {
		var once, thrice View
		tenders := make([][]float64, 1+dice.IntN(20))
		for i := range tenders {
			for range 3 + dice.IntN(10) {
				tenders[i] = append(tenders[i], 1+dice.Float64())
			}
			once.Add(tenders[i], 0)
		}
		for _, i := range dice.Perm(3 * len(tenders)) {
			thrice.Add(tenders[i/3], 0)
		}
		size := 3 + dice.IntN(MaxSize-2)
		pixels, ink := canvas.Tensor(nil, &once, size), 0.0
		for _, p := range pixels {
			if ink += float64(p.Value * p.Value); int(max(p.X, p.Y)) >= size {
				t.Fatalf("%v lies outside a size of %d", p, size)
			}
		}
		if math.Abs(ink-1) > 1e-5 || !slices.Equal(pixels, canvas.Tensor(nil, &thrice, size)) {
			t.Fatalf("the squares sum to %v, or the same tenders thrice give another tensor", ink)
		}
	}
}

func TestAFieldSeatsEachRealFirmOnce(t *testing.T) {
	type bids = []tender.Bid
	a, b := tender.Bid{BidderID: "a", Amount: 1}, tender.Bid{BidderID: "b", Amount: 2}
	for name, c := range map[string]struct {
		bids    bids
		amounts []float64
		seats   []Seat
	}{
		"no id":          {bids{a, {Amount: 2}, {Amount: 3}}, []float64{1, 2, 3}, []Seat{{"a", 0, nil}}},
		"one id twice":   {bids{{BidderID: "a", Amount: 3}, b, a}, []float64{1, 2}, []Seat{{"a", 0, nil}, {"b", 1, nil}}},
		"withdrawn":      {bids{a, {BidderID: "b", Amount: 2, Status: tender.BidWithdrawn}}, []float64{1}, []Seat{{"a", 0, nil}}},
		"unreadable":     {bids{a, b, {BidderID: "c", Fault: "no amount"}}, nil, nil},
		"two currencies": {bids{{BidderID: "a", Amount: 1, Currency: "EUR"}, {BidderID: "b", Amount: 2, Currency: "CHF"}}, nil, nil},
		"a consortium whose member also bids alone": {
			bids{a, b, {BidderID: "ac", Amount: 3, Members: []string{"a", "c"}}},
			[]float64{1, 2, 3}, []Seat{{"a", 0, []int{2}}, {"b", 1, nil}, {"c", 2, []int{0}}},
		},
	} {
		o := tender.Opening{TenderID: "t", Bids: c.bids}
		if err := o.Normalize(); err != nil {
			t.Fatal(name, err)
		}
		var f Field
		f.Set(&o)
		same := func(a, b Seat) bool { return a.Firm == b.Firm && a.Own == b.Own && slices.Equal(a.Allies, b.Allies) }
		if !slices.Equal(f.Amounts, c.amounts) || !slices.EqualFunc(f.Seats, c.seats, same) {
			t.Errorf("%s: amounts %v and seats %v, want %v and %v", name, f.Amounts, f.Seats, c.amounts, c.seats)
		}
		o.Standing = tender.Cancelled
		if f.Set(&o); len(f.Amounts)+len(f.Seats) > 0 {
			t.Errorf("%s: cancelled, it still has %+v", name, f)
		}
	}
}

func TestPicturesAreLabelledAndTheTitleStaysText(t *testing.T) {
	const title = `<script>A & "B"</script>`
	var picture bytes.Buffer
	if err := Typical().WriteSVG(&picture, title+"\x00"); err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for decoder := xml.NewDecoder(&picture); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if chars, ok := token.(xml.CharData); ok {
			text.Write(chars)
		}
	}
	for _, want := range []string{title, "tenders: 30", "The firm's bid", "A rival's bid", "lowest", "highest"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("the SVG's text lacks %q", want)
		}
	}
	if err := new(View).WritePNG(&picture, title); err != nil {
		t.Fatal(err)
	}
	if c, err := png.DecodeConfig(&picture); err != nil || c.Width != 480 || c.Height != 480 {
		t.Errorf("the PNG is %dx%d: %v", c.Width, c.Height, err)
	}
}
