package forest

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/envelope"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

// sampleForests use every part of the file format.
func sampleForests(tb testing.TB) []*Forest {
	plain, _ := mustTrain(tb, simulate(16, 40, 4, 2), Config{Trees: 3})
	signed, _ := mustTrain(tb, simulate(17, 80, 4, 2), Config{Trees: 3, Monotone: []int8{1, -1, 0, 1}, ClassWeights: []float64{0.3, 2}})
	many, _ := mustTrain(tb, simulate(18, 30, 4, 400), Config{Trees: 2, MinLeaf: 3})
	return []*Forest{plain, signed, many}
}

func payloadOf(f *Forest) []byte {
	payload, _, _ := envelope.Open(fileOf(f), fileKind, fileVersion)
	return payload
}

func TestAStoredForestIsTheSameForest(t *testing.T) {
	for i, want := range sampleForests(t) {
		got, err := Unmarshal(fileOf(want))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("forest %d differs after loading (%v)", i, err)
		}
	}
}

// version1 was laid out by hand from the description of the format. Every later release must read it.
const version1 = "\x02\x02" + // two predictors, two classes
	"\x02" + "\x00\x00\x00\x00\x00\x00\xf0\x3f" + "\x00\x00\x00\x00\x00\x00\x08\x40" + // weights 1 and 3
	"\x02\x01\x02" + // signs 0 and +1
	"\x01\x03\x03" + // one tree, three nodes, three class counts
	"\x06\x00\x00\x20\x40" + // predictor 1 at 2.5, undefined to the right
	"\x05\x00\x09\x00\x01" + // nine draws of class 0 and one of class 1
	"\x03\x01\x04" // four of class 1

func TestFormatVersion1StillLoads(t *testing.T) {
	f, err := Unmarshal(envelope.Seal("forest", 1, []byte(version1)))
	testenv.Must(t, err)
	got := make([]float64, 3)
	f.ScoreBatch([]float32{9, 2.5, 0, 2.6, 0, undefined}, got)
	if !slices.Equal(got, []float64{0.25, 1, 1}) {
		t.Errorf("the scores are %v", got)
	}
}

func TestACraftedFileIsRefusedWithItsCause(t *testing.T) {
	for want, edit := range map[string][2]string{
		"the width is 0":                     {"\x02\x02\x02", "\x00\x02\x02"},
		"has the weight -1":                  {"\xf0\x3f", "\xf0\xbf"},
		"the number of trees is 0":           {"\x01\x03\x03", "\x00\x03\x03"},
		"the number of nodes is 2147483647":  {"\x01\x03\x03", "\x01\xff\xff\xff\xff\x07\x03"},
		"more nodes than stated":             {"\x01\x03\x03", "\x01\x02\x03"},
		"do not have the stated size":        {"\x03\x01\x04", "\x03\x01\x04\x00"},
		"on predictor 2 of 2":                {"\x06\x00", "\x08\x00"},
		"a threshold is undefined":           {"\x20\x40", "\xc0\x7f"},
		"a leaf is empty":                    {"\x03\x01\x04", "\x01\x01\x04"},
		"a step between classes is 2":        {"\x03\x01\x04", "\x03\x02\x04"},
		"a number of draws is 0":             {"\x03\x01\x04", "\x03\x01\x00"},
		"a number of draws is 1073741824, o": {"\x03\x01\x04", "\x03\x01\x80\x80\x80\x80\x04"},
	} {
		_, err := Unmarshal(envelope.Seal(fileKind, 1, []byte(strings.Replace(version1, edit[0], edit[1], 1))))
		if !errors.Is(err, envelope.ErrCorrupt) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// checkPayload seals any bytes with a good checksum, as a forger would. They must be refused or score soundly.
func checkPayload(t *testing.T, payload []byte) {
	f, err := Unmarshal(envelope.Seal(fileKind, fileVersion, payload))
	if err != nil {
		if !errors.Is(err, envelope.ErrCorrupt) {
			t.Fatal(err)
		}
		return
	}
	for _, v := range []float32{undefined, 0, float32(math.Inf(1))} {
		row := slices.Repeat([]float32{v}, f.Width())
		f.Contributions(row, make([]float64, f.Width()))
		batch := make([]float64, 20)
		f.ScoreBatch(slices.Repeat(row, len(batch)), batch)
		if score := f.Score(row); f.Classes() == 2 && !(score >= 0 && score <= 1 && score == batch[0]) {
			t.Fatalf("the score is %v, and %v in a batch", score, batch[0])
		}
		if votes := f.Top(row, 1); len(votes) != 1 || int(votes[0].Class) >= f.Classes() {
			t.Fatalf("the votes are %v", votes)
		}
	}
	treesOf(f)
	if again, err := Unmarshal(fileOf(f)); err != nil || !bytes.Equal(fileOf(again), fileOf(f)) {
		t.Fatalf("the forest does not survive storing (%v)", err)
	}
}

func TestEveryCutAndFlippedBitOfAPayloadIsSafe(t *testing.T) {
	for _, f := range sampleForests(t) {
		payload := payloadOf(f)
		for at := range payload {
			checkPayload(t, payload[:at])
			for flip := range 8 {
				payload[at] ^= 1 << flip
				checkPayload(t, payload)
				payload[at] ^= 1 << flip
			}
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, sample := range sampleForests(f) {
		f.Add(payloadOf(sample))
	}
	f.Fuzz(checkPayload)
}
