package wire

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/linkedin/goavro/v2"
	"github.com/twmb/franz-go/pkg/sr"
	"github.com/twmb/franz-go/pkg/sr/srfake"

	"github.com/bidscreen/bidscreen/internal/testenv"
	"github.com/bidscreen/bidscreen/pkg/screens"
	"github.com/bidscreen/bidscreen/pkg/tender"
	"github.com/bidscreen/bidscreen/schemas"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// populate gives every field a value of its own, so that a dropped or swapped field shows.
func populate(v reflect.Value, n *int) {
	*n++
	switch p := v.Addr().Interface().(type) {
	case *time.Time:
		*p = time.Unix(int64(*n), 0).UTC()
		return
	case *tender.Date:
		*p = tender.NewDate(2020, 1, *n)
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprintf("text \"é\" %d", *n))
	case reflect.Float64:
		v.SetFloat(float64(*n) / 3)
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(int64(*n))
	case reflect.Uint8, reflect.Uint64:
		v.SetUint(uint64(*n % 256))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem(), n)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			populate(v.Index(i), n)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			populate(field, n)
		}
	}
}

func (t *Topic[T]) roundTrips(tb *testing.T, c *Codec) {
	unchecked := &Topic[T]{Spec: t.Spec}
	var in, out T
	populate(reflect.ValueOf(&in).Elem(), new(int))
	testenv.Must(tb, unchecked.Decode(tb.Context(), c, must(unchecked.Encode(tb.Context(), c, nil, &in)), &out))
	if diff := cmp.Diff(in, out); diff != "" {
		tb.Error(diff)
	}
	if line := t.AppendJSON(nil, &in); !json.Valid(line) {
		tb.Errorf("not JSON: %s", line)
	}
}

func fakeRegistry(t *testing.T) *sr.Client {
	registry := srfake.New()
	t.Cleanup(registry.Close)
	return must(sr.NewClient(sr.URLs(registry.URL())))
}

func TestEveryFieldOfEveryTopicSurvivesEveryFraming(t *testing.T) {
	registry := fakeRegistry(t)
	for _, topic := range Topics() {
		for _, framing := range []Framing{Avro, JSON, Confluent} {
			t.Run(topic.Layout().Name+"/"+string(framing), func(t *testing.T) {
				topic.(interface{ roundTrips(*testing.T, *Codec) }).roundTrips(t, &Codec{Output: framing, Registry: registry})
			})
		}
	}
}

func TestEverySchemaHasATopicAndEveryFieldADoc(t *testing.T) {
	var walk func(file string, node any)
	walk = func(file string, node any) {
		switch n := node.(type) {
		case []any:
			for _, child := range n {
				walk(file, child)
			}
		case map[string]any:
			if doc, _ := n["doc"].(string); n["name"] != nil && doc == "" {
				t.Errorf("%s: %v has no doc", file, n["name"])
			}
			for _, child := range n {
				walk(file, child)
			}
		}
	}
	files := must(fs.Glob(schemas.Files, "*.avsc"))
	for _, file := range files {
		var tree any
		testenv.Must(t, json.Unmarshal(must(schemas.Files.ReadFile(file)), &tree))
		walk(file, tree)
	}
	if len(files) != len(Topics()) {
		t.Errorf("%d schemas for %d topics", len(files), len(Topics()))
	}
}

func TestPackedPredictorsAreTheSchemasOwnFields(t *testing.T) {
	var record tender.Features
	populate(reflect.ValueOf(&record).Elem(), new(int))
	record.Predictors[screens.RD] = math.NaN()
	value := must(Features.Encode(t.Context(), &Codec{}, nil, &record))
	datum, _, err := must(goavro.NewCodec(Features.bound().text)).NativeFromSingle(value)
	testenv.Must(t, err)
	for i, want := range record.Predictors {
		if got := datum.(map[string]any)[screens.Name(i)]; !cmp.Equal(got, want, cmpopts.EquateNaNs()) {
			t.Errorf("%s = %v, want %v", screens.Name(i), got, want)
		}
	}
	if line := string(Features.AppendJSON(nil, &record)); !strings.Contains(line, `"rd":null,`) {
		t.Errorf("an undefined predictor is not null in %s", line)
	}
}

func TestJSONIsReadAsProducersWriteIt(t *testing.T) {
	var got tender.Opening
	err := Openings.Decode(t.Context(), &Codec{}, []byte(`{"tender_id": 12345678901234567890, "date": "2024-03-05T23:30:00-05:00", "label": "collusive",
		"revision": "2", "estimate": {"double": 90}, "buyer": null, "tender_status": "Active", "floor": 80, "ceiling": "120.5", "offers": {"int": 300},
		"bids": [{"amount": "110.5", "bidder_id": 7, "currency": "eur"}, {"amount": 100, "winner": 1, "currency": "EUR"}]}`), &got)
	want := tender.Opening{
		Market: "default", TenderID: "12345678901234567890", Revision: new(int64(2)), Standing: tender.Active,
		Date: tender.NewDate(2024, 3, 5), Currency: "EUR", Estimate: 90, AwardRule: tender.LowestPrice,
		Floor: 80, Ceiling: 120.5, Offers: 300,
		Bids: []tender.Bid{{Amount: 100, Winner: true, Status: tender.BidValid}, {Amount: 110.5, BidderID: "7", Status: tender.BidValid}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
}

func TestMalformedEventsNameThePlaceAndTheCause(t *testing.T) {
	good := string(must(Openings.Encode(t.Context(), &Codec{}, nil, &tender.Opening{TenderID: "t"})))
	for value, reason := range map[string]string{
		"":                                   "empty",
		"t,100":                              "neither a JSON object",
		`{"tender_id": "t", "bids": [`:       "broken JSON",
		`{"tender_id": "t", "bids": []} {}`:  "a record holds one event",
		"{\"tender_id\": \"\xe9\"}":          "not UTF-8",
		`{"bids": []}`:                       "tender_id: is missing",
		`{"tender_id": " ", "bids": []}`:     "tender_id: is empty",
		`{"tender_id": "t", "amount": 5}`:    "bids: is missing",
		`{"tender_id": "t", "bids": [null]}`: "bids[0]: is null",
		`{"tender_id": "t", "bids": [{}, {"amount": "1,5"}]}`: `bids[1].amount: "1,5" is not a number`,
		`{"tender_id": "t", "bids": [{"bid_status": "odd"}]}`: `bids[0].bid_status: "odd" is not one of`,
		`{"tender_id": "t", "bids": [], "date": "03/04/20"}`:  "date: \"03/04/20\" is not a date",
		`{"tender_id": "t", "bids": [], "revision": 1.5}`:     "revision: \"1.5\" is not a whole number",
		good + "x":                                 "1 bytes are left over",
		good[:len(good)-2]:                         "broken Avro",
		good[:len(good)-1] + "\xfe\xff\xff\x2f":    "broken Avro", // asks for 50 million bids
		singleObjectMagic + "12345678" + good[10:]: "unknown Avro schema",
		"\x00\x00\x00\x00\x07abc":                  "needs a schema registry",
	} {
		err := Openings.Decode(t.Context(), &Codec{}, []byte(value), new(tender.Opening))
		if !IsMalformed(err) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q gave %v, want %q", value, err, reason)
		}
	}
}

// A platform's own schema: older in lacking fields, newer in having more, and with logical types.
const theirSchema = `{"type": "record", "name": "com.example.Opened", "fields": [
	{"name": "internal", "type": {"type": "enum", "name": "Desk", "symbols": ["A", "B"]}},
	{"name": "tender_id", "type": "long"},
	{"name": "date", "type": ["null", {"type": "int", "logicalType": "date"}]},
	{"name": "bids", "type": ["null", {"type": "array", "items": {"type": "record", "name": "Offer", "fields": [
		{"name": "amount", "type": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}}]}}]}]}`

// theirFingerprint is from fastavro.schema.fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO").
const theirFingerprint = "\x25\xd6\x8f\x6b\x6b\x5b\x2a\x9c"

// theirBody is desk B, tender 21, day 19,723 and one bid of 12,345 cents.
const theirBody = "\x02\x2a\x02\x96\xb4\x02\x02\x02\x04\x30\x39\x00"

func TestAnotherWritersSchemaIsResolved(t *testing.T) {
	registry := fakeRegistry(t)
	id := must(registry.RegisterSchema(t.Context(), "p.tenders.opened-value", sr.Schema{Schema: theirSchema}, -1, -1))
	named := &Codec{}
	testenv.Must(t, named.AddWriterSchema(theirSchema))
	for name, c := range map[string]struct {
		codec  *Codec
		header string
	}{
		"a named schema":                  {named, singleObjectMagic + theirFingerprint},
		"a single object of the subject":  {&Codec{Prefix: "p.", Registry: registry}, singleObjectMagic + theirFingerprint},
		"the Confluent wire format by id": {&Codec{Registry: registry}, string(binary.BigEndian.AppendUint32([]byte{0}, uint32(id)))},
	} {
		var got tender.Opening
		err := Openings.Decode(t.Context(), c.codec, []byte(c.header+theirBody), &got)
		if err != nil || got.TenderID != "21" || got.Market != "default" || got.Date.String() != "2024-01-01" || got.Stake() != 123.45 {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
	if err := Openings.Decode(t.Context(), &Codec{Registry: registry}, []byte("\x00\x00\x00\x01\x00"+theirBody), new(tender.Opening)); !IsMalformed(err) {
		t.Errorf("an id that the registry does not know gave %v", err)
	}
}

func TestARegistryThatIsDownIsNoFaultOfTheEvent(t *testing.T) {
	var status atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(int(status.Load())) }))
	defer server.Close()
	c := &Codec{Registry: must(sr.NewClient(sr.URLs(server.URL)))}
	for _, code := range []int64{http.StatusServiceUnavailable, http.StatusNotFound} {
		status.Store(code)
		if err := Openings.Decode(t.Context(), c, []byte("\x00\x00\x00\x00\x01"+theirBody), new(tender.Opening)); err == nil || IsMalformed(err) {
			t.Errorf("status %d gave %v", code, err)
		}
	}
}

func FuzzDecodedOpeningsEncodeAgainUnchanged(f *testing.F) {
	c, ctx := &Codec{}, context.Background()
	f.Add([]byte(`{"tender_id": "t", "date": "2020-01-02", "bids": [{"amount": 1, "members": ["a"]}]}`))
	f.Add(must(Openings.Encode(ctx, c, nil, &tender.Opening{TenderID: "t", Bids: []tender.Bid{{Amount: 1}}})))
	f.Fuzz(func(t *testing.T, value []byte) {
		var first, second tender.Opening
		if err := Openings.Decode(ctx, c, value, &first); err != nil {
			if !IsMalformed(err) {
				t.Fatalf("would be retried for ever: %v", err)
			}
			return
		}
		if err := Openings.Decode(ctx, c, must(Openings.Encode(ctx, c, nil, &first)), &second); err != nil || first.Version(0) != second.Version(0) {
			t.Fatalf("%+v became %+v: %v", first, second, err)
		}
	})
}

func Example() {
	ctx, codec := context.Background(), &Codec{}
	var verdict tender.Verdict
	err := Verdicts.Decode(ctx, codec, []byte(`{"tender_id": 17, "label": "Collusive"}`), &verdict)
	fmt.Println(Verdicts.Key(&verdict), verdict.Label, err)
	fmt.Println(Verdicts.Decode(ctx, codec, []byte(`{"tender_id": 17}`), &verdict))
	// Output:
	// default|17| collusive <nil>
	// label: is missing
}
