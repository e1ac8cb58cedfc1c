package read

import (
	"github.com/bidscreen/bidscreen/internal/read/input"
	"github.com/bidscreen/bidscreen/internal/read/ocds"
	"github.com/bidscreen/bidscreen/internal/read/table"
)

var schemaOfKind = map[Kind]*table.Schema{
	KindBids: &labelledBidsSchema, KindNotices: &noticesSchema, KindAwards: &awardsSchema,
	KindCompanies: &companiesSchema, KindVerdicts: &verdictsSchema, KindLinks: &linksSchema,
}

// Fields lists those that a table of a kind may have.
func Fields(kind Kind) (names []string) {
	if schema := schemaOfKind[kind]; schema != nil {
		for _, f := range schema.Fields {
			names = append(names, f.Name)
		}
	}
	return names
}

// Preview returns the start of a source that has a Reader. It is empty of OCDS, and of what is no table.
func Preview(kind Kind, s Source, o Options) *table.Preview {
	schema := schemaOfKind[kind]
	in, err := input.Open(s.Name, s.Reader, o.Encoding, o.MaxBytes)
	if err != nil || schema == nil {
		return &table.Preview{}
	}
	if isOCDS, err := ocds.RecognizeStream(in); isOCDS || err != nil {
		return &table.Preview{}
	}
	return table.ReadPreview(in, schema, table.Options{Columns: o.Columns, Sheet: o.Sheet, Wide: o.Shape == ShapeWide && kind == KindBids})
}
