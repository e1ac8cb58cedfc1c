package identity

import (
	"encoding/csv"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/bidscreen/bidscreen/internal/testenv"
)

// readColumns gives the named columns of each row of a public data set.
func readColumns(t *testing.T, name string, columns ...string) (rows [][]string) {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	all, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range all[1:] {
		var row []string
		for _, column := range columns {
			row = append(row, record[slices.Index(all[0], column)])
		}
		rows = append(rows, row)
	}
	return rows
}

// spanishSpellings gives each spelling's id, which is empty where it has several.
func spanishSpellings(t *testing.T) map[string]string {
	t.Helper()
	ids := map[string]string{}
	for _, row := range readColumns(t, "data/awards/spain.csv", "winner_name", "winner_id") {
		name, id := row[0], row[1]
		if earlier, seen := ids[name]; seen && earlier != id {
			id = ""
		}
		ids[name] = id
	}
	return ids
}

// half keeps the spellings of one half of the ids. The constants were chosen on half 0.
func half(ids map[string]string, which uint64) map[string]string {
	kept := map[string]string{}
	for name, id := range ids {
		if id != "" && xxhash.Sum64String(id)%2 == which {
			kept[name] = id
		}
	}
	return kept
}

// accuracy follows the aliases to their ends, and counts the pairs of spellings that have one id each.
func accuracy(ids map[string]string, aliases []Alias) (precision, recall float64) {
	numbers := map[string]int32{}
	for name := range ids {
		numbers[name] = int32(len(numbers))
	}
	firms := newSets(len(numbers))
	for _, alias := range aliases {
		firms.union(numbers[alias.ID], numbers[alias.Other])
	}
	type firmAndID struct {
		firm int32
		id   string
	}
	var right, found, all int
	byBoth, byFirm, byID := map[firmAndID]int{}, map[int32]int{}, map[string]int{}
	for name, id := range ids {
		if id == "" {
			continue
		}
		firm := firms.find(numbers[name])
		right += byBoth[firmAndID{firm, id}]
		found += byFirm[firm]
		all += byID[id]
		byBoth[firmAndID{firm, id}]++
		byFirm[firm]++
		byID[id]++
	}
	return float64(right) / float64(found), float64(right) / float64(all)
}

func suggested(t *testing.T, f *Firms) []Alias {
	t.Helper()
	aliases, err := f.Suggested(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return aliases
}

// Each half holds one half of the ids, and so has fewer firms to confuse than the whole.
func TestSpanishSpellings(t *testing.T) {
	all := spanishSpellings(t)
	for name, ids := range map[string]map[string]string{"all": all, "tuned half": half(all, 0), "other half": half(all, 1)} {
		f := Resolve(named(slices.Collect(maps.Keys(ids))...), nil)
		precision, recall := accuracy(ids, f.Merged())
		widePrecision, wideRecall := accuracy(ids, slices.Concat(f.Merged(), suggested(t, f)))
		t.Logf("%s, %d spellings: merged %.3f and %.3f; with suggestions %.3f and %.3f", name, len(ids), precision, recall, widePrecision, wideRecall)
		if name == "all" && (precision < 0.985 || recall < 0.5) {
			t.Errorf("merging has a precision of %.4f and a recall of %.4f, want 0.985 and 0.5", precision, recall)
		}
		if widePrecision < 0.93 || wideRecall < 0.72 {
			t.Errorf("%s: the suggestions give a precision of %.4f and a recall of %.4f, want 0.93 and 0.72", name, widePrecision, wideRecall)
		}
	}
}

// Sweden's names come from a register, so each is another firm.
func TestSwedishFirmsStayApart(t *testing.T) {
	names := slices.Concat(readColumns(t, "data/awards/sweden-companies.csv", "company_id")...)
	var bidders []Bidder
	for _, name := range names {
		bidders = append(bidders, Bidder{ID: name})
	}
	f := Resolve(slices.Values(bidders), nil)
	merged, suggestions := f.Merged(), suggested(t, f)
	t.Logf("%d names: %d merged, %d suggested", len(names), len(merged), len(suggestions))
	if len(merged) > 0 || len(suggestions) > len(names)/100 {
		t.Errorf("%d are suggested, and these are merged: %v", len(suggestions), merged)
	}
}
