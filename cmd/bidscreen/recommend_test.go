package main

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	pastAwards = `tender_id,date,buyer,title,category,estimate,winner_id,winner_name
1,2024-01-10,Roads,Resurfacing of streets,4523,1000,007,Paver
2,2024-02-10,Roads,Resurfacing of streets,4523,1000,007,Paver
3,2024-02-11,Roads,Resurfacing of streets,4523,1000,7,Closed
4,2024-03-10,Schools,Bread,1581,50,8,Baker
`
	registered  = "company_id,name,active,activity_codes\n007,Paver,1,x:1\n7,Closed,0,x:1\n9,Young,1,x:1\n"
	openNotices = "tender_id,date,buyer,title,category,estimate\nroad,2024-06-01,Roads,Resurfacing of streets,4523,1000\nbread,2024-06-01,Schools,Bread,1581,50\n"
)

// pick joins the named cells of each row under the header.
func pick(rows [][]string, names ...string) (picked []string) {
	for _, row := range rows[1:] {
		var some []string
		for _, name := range names {
			some = append(some, row[slices.Index(rows[0], name)])
		}
		picked = append(picked, strings.Join(some, " "))
	}
	return picked
}

func TestRecommendGivesTheSameListsFromFilesAndFromASavedModel(t *testing.T) {
	notices, saved := write(t, "n.csv", openNotices), filepath.Join(t.TempDir(), "m")
	rows := cells(t, "recommend", notices, "--awards", write(t, "a.csv", pastAwards), "--companies", write(t, "c.csv", registered), "--out", saved)
	if !slices.Equal(rows[0][:5], []string{"tender_id", "rank", "company_id", "score", "reasons"}) {
		t.Errorf("the columns are %q", rows[0])
	}
	if got := pick(rows, "tender_id", "rank", "company_id", "new"); !slices.Equal(got[:4], []string{"road 1 007 false", "road 2 9 true", "road 3 8 false", "bread 1 8 false"}) {
		t.Errorf("got %q", got)
	}
	if again := cells(t, "recommend", notices, "--model", saved); !reflect.DeepEqual(again, rows) {
		t.Errorf("the saved model gives %q", again)
	}
	for options, want := range map[string][]string{
		"--top 1":                    {"road 007", "bread 8"},
		"--company 8":                {"bread 8", "road 8"},
		"--company 9":                {"road 9"},
		"--method paper --winners 1": {"road 007", "road 9", "bread 8"},
	} {
		if got := pick(cells(t, append([]string{"recommend", notices, "--model", saved}, strings.Fields(options)...)...), "tender_id", "company_id"); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", options, got, want)
		}
	}
	if table := succeed(t, "recommend", notices, "--model", saved); !strings.Contains(table, "won 2 similar tenders from this buyer, the last in February 2024") {
		t.Errorf("the table is\n%s", table)
	}
}

func TestRecommendAnswersABareNoticeAndSaysWhatWasMissing(t *testing.T) {
	notes := pick(cells(t, "recommend", write(t, "n.csv", "tender_id\nbare\n"), "--awards", write(t, "a.csv", pastAwards)), "notes")
	for _, missing := range []string{"no buyer", "no category", "no title", "no price", "no register"} {
		if len(notes) != 3 || !strings.Contains(notes[0], missing) {
			t.Errorf("%q does not say %q for three companies", notes, missing)
		}
	}
}

func TestRecommendNamesTheCauseOfARefusal(t *testing.T) {
	notices, awards, kept := write(t, "n.csv", openNotices), write(t, "a.csv", pastAwards), write(t, "kept", "a user's file")
	for cause, args := range map[string][]string{
		"no award history":           {notices},
		"no awards to learn from":    {notices, "--awards", write(t, "empty.csv", "tender_id,winner_id\n"), "--out", kept},
		"winner_id":                  {notices, "--awards", notices},
		"not a bidscreen model":      {notices, "--model", awards},
		"does not go with --awards":  {notices, "--model", awards, "--awards", awards},
		"give a file of notices":     {"--awards", awards},
		"--top is 0":                 {notices, "--awards", awards, "--top", "0"},
		`the company id "nobody"`:    {notices, "--awards", awards, "--company", "nobody"},
		`history of market "abroad"`: {write(t, "abroad.csv", "market,tender_id\nabroad,1\n"), "--awards", awards},
	} {
		if _, stderr, status := call(t, append([]string{"recommend"}, args...)...); status == 0 || !strings.Contains(stderr, cause) {
			t.Errorf("%q ended with %d, and does not say %q: %s", args, status, cause, stderr)
		}
	}
	if content, err := os.ReadFile(kept); string(content) != "a user's file" {
		t.Errorf("a failed training left %q, %v", content, err)
	}
}

func TestLabelsOnBidsNeverChangeARecommendation(t *testing.T) {
	simulated := func(args ...string) string {
		return write(t, "file.csv", succeed(t, append([]string{"simulate", "--tenders", "150"}, args...)...))
	}
	args := []string{"recommend", simulated("--kind", "notices", "--seed", "2"), "--top", "3", "--awards", simulated("--kind", "awards", "--tenders", "50")}
	plain := cells(t, append(args, "--bids", simulated())...)
	if !reflect.DeepEqual(cells(t, append(args, "--bids", simulated("--labels"))...), plain) {
		t.Error("labels changed the lists")
	}
	if reflect.DeepEqual(cells(t, args...), plain) {
		t.Error("the bids were not read")
	}
}

func TestEvaluateGivesEveryMeasureOfBothSplits(t *testing.T) {
	file := func(kind string) string {
		return write(t, kind+".csv", succeed(t, "simulate", "--tenders", "150", "--kind", kind))
	}
	args := []string{"evaluate", "recommendations", file("awards"), "--companies", file("companies")}
	got := pick(cells(t, args...), "split", "method", "scope", "measure")
	for _, want := range []string{
		"random ranked all top_5", "latest ranked all top_30", "latest paper-forest all balanced_accuracy", "latest paper-forest all macro_precision",
		"random paper-forest all out_of_bag_error", "latest paper-very-low all mean_group_size", "latest paper-very-high all median_group_size",
		"latest paper-medium category ", "  offers 3 median_discount",
	} {
		if !slices.ContainsFunc(got, func(row string) bool { return strings.HasPrefix(row, want) }) {
			t.Errorf("no row has %q", want)
		}
	}
	if table := succeed(t, append(args, "--split", "latest")...); !strings.Contains(table, "trained on 120 tenders, tested on 30") {
		t.Errorf("the table is\n%s", table)
	}
}

func TestRecommendWarnsOfARegisterOfAnotherMarket(t *testing.T) {
	_, stderr, status := call(t, "recommend", write(t, "n.csv", openNotices), "--awards", write(t, "a.csv", pastAwards), "--companies", write(t, "c.csv", "market,company_id\nabroad,1\n"))
	if status != 0 || !strings.Contains(stderr, `companies of market "abroad" are not used`) {
		t.Errorf("it ended with %d: %s", status, stderr)
	}
}
