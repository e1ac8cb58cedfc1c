package wire

import (
	"archive/zip"
	"io/fs"
	"testing"

	"github.com/linkedin/goavro/v2"

	"github.com/bidscreen/bidscreen/pkg/tender"
)

func TestTheLabelsOfEarlierFormatsAreToldFromFindings(t *testing.T) {
	sample := must(zip.OpenReader("../../e2e/testdata/stored/2.zip"))
	defer sample.Close()
	released := must(goavro.NewCodec(string(must(fs.ReadFile(sample, "schemas/"+Verdicts.Schema)))))
	stored := func(field, text string) []byte {
		return must(released.SingleFromNative(nil, map[string]any{"tender_id": "t", "label": "collusive", field: text}))
	}
	bare := tender.Verdict{TenderID: "t", Label: tender.Collusive}
	for name, c := range map[string]struct {
		value []byte
		want  tender.Origin
	}{
		"bare":            {stored("note", ""), tender.FileLabel},
		"named":           {stored("decided_by", "an uploader"), tender.UnknownOrigin},
		"dated":           {stored("decided_at", "2024-03-01T00:00:00Z"), ""},
		"with a note":     {stored("note", "confessed"), ""},
		"audited":         {stored("selection", "audit"), ""},
		"in JSON":         {[]byte(`{"tender_id": "t", "label": "collusive"}`), ""},
		"in today's form": {must(Verdicts.Encode(t.Context(), &Codec{}, nil, &bare)), ""},
	} {
		var v tender.Verdict
		err := Verdicts.Decode(t.Context(), &Codec{}, c.value, &v)
		InferOrigin(&v, c.value)
		if err != nil || v.Origin != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, v.Origin, err, c.want)
		}
	}
}
