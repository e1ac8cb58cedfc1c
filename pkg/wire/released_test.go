package wire

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"reflect"
	"testing"

	"github.com/linkedin/goavro/v2"
	"github.com/twmb/franz-go/pkg/sr"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

// readsFirstRelease has goavro write an event with the first release's schema, which drops the fields added since.
func readsFirstRelease[T any](t *testing.T, topic *Topic[T], openingOf func(*T) *tender.Opening) {
	sample := must(zip.OpenReader("../../e2e/testdata/stored/1.zip"))
	defer sample.Close()
	source := string(must(fs.ReadFile(sample, "schemas/"+topic.Schema)))
	unchecked, codec := &Topic[T]{Spec: topic.Spec}, &Codec{Registry: fakeRegistry(t)}
	var event T
	populate(reflect.ValueOf(&event).Elem(), new(int))
	datum, _, err := must(goavro.NewCodec(topic.bound().text)).NativeFromSingle(must(topic.Encode(t.Context(), codec, nil, &event)))
	if err != nil {
		t.Fatal(err)
	}
	o := openingOf(&event)
	o.Floor, o.Ceiling, o.Offers = math.NaN(), math.NaN(), math.NaN()
	o.Withdrawn = false
	for i := range o.Bids {
		b := &o.Bids[i]
		b.Round, b.Variant, b.Basis, b.Items, b.SetAside = 0, "", "", nil, ""
	}
	want := topic.AppendJSON(nil, &event)

	released := must(goavro.NewCodec(source))
	id := must(codec.Registry.RegisterSchema(t.Context(), "elsewhere", sr.Schema{Schema: source}, -1, -1))
	for framing, value := range map[Framing][]byte{
		Avro:      must(released.SingleFromNative(nil, datum)),
		Confluent: must(released.BinaryFromNative(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)), datum)),
	} {
		if got, err := unchecked.AppendAsJSON(t.Context(), codec, nil, value); !bytes.Equal(got, want) {
			t.Errorf("%s in %s: %v\ngot  %s\nwant %s", topic.Name, framing, err, got, want)
		}
	}
}

func TestEventsOfTheFirstReleasesSchemasAreRead(t *testing.T) {
	readsFirstRelease(t, Openings, func(o *tender.Opening) *tender.Opening { return o })
	readsFirstRelease(t, Features, func(r *tender.Features) *tender.Opening { return &r.Opening })
	readsFirstRelease(t, Scores, func(s *tender.Score) *tender.Opening {
		s.AuditedBudget = math.NaN()
		return &s.Opening
	})
}

func TestAnAddedFieldThatIsAbsentOrMeansSomethingElseIsUnknown(t *testing.T) {
	for _, more := range []string{``, `, "floor": "2nd", "ceiling": {"height": 3}, "offers": [{"amount": 5}]`, `, "floor": 0, "ceiling": -1, "offers": 2.5`} {
		var o tender.Opening
		err := Openings.Decode(t.Context(), &Codec{}, []byte(`{"tender_id": "t", "bids": []`+more+`}`), &o)
		if err != nil || !math.IsNaN(o.Floor) || !math.IsNaN(o.Ceiling) || !math.IsNaN(o.Offers) {
			t.Errorf("%s: got %+v and %v", more, o, err)
		}
	}
}

func TestAnAddedNumberLeftAtZeroIsWrittenAsUnknown(t *testing.T) {
	if value := must(Openings.Encode(t.Context(), &Codec{}, nil, &tender.Opening{})); !bytes.HasSuffix(value, []byte{0, 0, 0, 0}) ||
		!bytes.Equal(value, must(Openings.Encode(t.Context(), &Codec{}, nil, &tender.Opening{Floor: math.NaN(), Ceiling: math.NaN(), Offers: math.NaN()}))) {
		t.Errorf("in Avro it is %q", value)
	}
	if line := Openings.AppendJSON(nil, &tender.Opening{}); !bytes.HasSuffix(line, []byte(`"bids":[]}`)) {
		t.Errorf("an opening is %s", line)
	}
	if line := Scores.AppendJSON(nil, &tender.Score{}); !bytes.HasSuffix(line, []byte(`"floor":null,"ceiling":null,"offers":null,"withdrawn":false,"audited_budget":null}`)) {
		t.Errorf("a score is %s", line)
	}
}
