package wire

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/tender"
)

// thin clears fields and shortens lists at random.
func thin(v reflect.Value, random *rand.Rand) {
	switch {
	case !v.CanSet():
	case random.IntN(4) == 0 && v.Kind() == reflect.Float64:
		v.SetFloat([]float64{math.NaN(), 0, math.Copysign(0, -1)}[random.IntN(3)])
	case random.IntN(4) == 0:
		v.SetZero()
	case v.Kind() == reflect.Pointer && !v.IsNil():
		thin(v.Elem(), random)
	case v.Kind() == reflect.Slice:
		v.SetLen(random.IntN(v.Len() + 1))
		for i := range v.Len() {
			thin(v.Index(i), random)
		}
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			thin(field, random)
		}
	}
}

// readsLikeGoavro reports whether the body was read without goavro, and fails if goavro makes anything else of it.
func (t *Topic[T]) readsLikeGoavro(tb *testing.T, f form, body []byte) bool {
	var got, want T
	if !t.bound().shape.readAvro(address(&got), body, f.version) {
		return false
	}
	datum, err := f.event(body)
	testenv.Must(tb, err)
	testenv.Must(tb, t.bound().shape.fillRecord(reflect.ValueOf(&want).Elem(), datum))
	if !reflect.DeepEqual(want, got) && !cmp.Equal(want, got, cmpopts.EquateNaNs()) {
		tb.Fatalf("%s in version %d: %s", t.Name, f.version, cmp.Diff(want, got, cmpopts.EquateNaNs()))
	}
	return true
}

func (t *Topic[T]) agreesWithGoavro(tb *testing.T) {
	b, random := t.bound(), rand.New(rand.NewPCG(1, 2))
	for range 30 {
		event := reflect.ValueOf(new(T)).Elem()
		populate(event, new(random.IntN(2)))
		thin(event, random)
		body := t.AppendAvro(nil, event.Addr().Interface().(*T))
		datum := must(b.writer.decode(body))
		if want := must(b.writer.avro.BinaryFromNative(nil, datum)); !bytes.Equal(body, want) {
			tb.Fatalf("%s: %+v is written as %q, and by goavro as %q", t.Name, event, body, want)
		}
		for _, f := range b.forms {
			body := must(f.avro.BinaryFromNative(nil, datum))
			if !t.readsLikeGoavro(tb, f, body) {
				tb.Fatalf("%s in version %d: %+v was left to goavro", t.Name, f.version, event)
			}
			body[random.IntN(len(body))] ^= 1 << random.IntN(8)
			t.readsLikeGoavro(tb, f, body)
		}
	}
}

func TestEveryVersionOfOurSchemasIsWrittenAndReadAsByGoavro(t *testing.T) {
	for _, topic := range Topics() {
		topic.(interface{ agreesWithGoavro(*testing.T) }).agreesWithGoavro(t)
	}
}

func FuzzOpeningsAreReadAsByGoavro(f *testing.F) {
	f.Add(Openings.filled(f)[0][singleObjectHeader:])
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, form := range Openings.bound().forms {
			Openings.readsLikeGoavro(t, form, body)
		}
	})
}

func TestAListLongerThanABlockIsWrittenAndReadAsByGoavro(t *testing.T) {
	b := Flags.bound()
	body := Flags.AppendAvro(nil, &tender.Flag{Notes: make([]string, mostBlockItems+1)})
	if !Flags.readsLikeGoavro(t, b.forms[b.writer.fingerprint], body) {
		t.Error("it was left to goavro")
	}
}

func TestAHostileLengthAllocatesLittle(t *testing.T) {
	const fieldsAfterBids = 4
	empty := must(Openings.Encode(t.Context(), &Codec{}, nil, &tender.Opening{TenderID: "t"}))
	for name, before := range map[string][]byte{"a text": empty[:singleObjectHeader], "a list": empty[:len(empty)-fieldsAfterBids-1]} {
		for _, length := range []int64{mostBlockItems, 50_000_000, math.MaxInt64, -2, math.MinInt64} {
			var start, end runtime.MemStats
			runtime.ReadMemStats(&start)
			err := Openings.Decode(t.Context(), &Codec{}, binary.AppendVarint(bytes.Clone(before), length), new(tender.Opening))
			runtime.ReadMemStats(&end)
			if allocated := end.TotalAlloc - start.TotalAlloc; !IsMalformed(err) || allocated > 2<<20 {
				t.Errorf("%s of length %d allocated %d bytes and gave %v", name, length, allocated, err)
			}
		}
	}
}
