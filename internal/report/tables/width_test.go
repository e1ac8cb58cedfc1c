package tables_test

import (
	"strings"
	"testing"

	"github.com/bidscreen/bidscreen/internal/report/tables"
	"github.com/bidscreen/bidscreen/internal/testenv"
)

func TestColumnsLineUpInAnyScript(t *testing.T) {
	// The places that each takes in a terminal, by Unicode's East Asian Width and its grapheme clusters.
	for name, places := range map[string]int{"大成建設": 8, "현대건설": 8, "ﾀｲｾｲ": 4, "Pe\u0301rez": 5, "👩\u200d🔧 Ltd": 6, "🇯🇵 AB": 5, "Жилстрой": 8} {
		var out strings.Builder
		sheet := tables.NewSheet("FIRM", "WINS")
		sheet.Add(name, "1")
		sheet.Add("0123456789", "2")
		testenv.Must(t, sheet.Print(&out))
		if want := "FIRM        WINS\n" + name + strings.Repeat(" ", 12-places) + "1\n0123456789  2\n"; out.String() != want {
			t.Errorf("got\n%swant\n%s", &out, want)
		}
	}
}
