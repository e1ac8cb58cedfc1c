package tender

import (
	"strings"
	"testing"
)

func TestNameKey(t *testing.T) {
	for want, names := range map[string][]string{
		"alderpaving|inc":              {"Alder Paving, Inc.", "ÁLDER  PAVING INCORPORATED", "Ａｌｄｅｒ Ｐａｖｉｎｇ Inc", "Alder-Paving™ Inc. Inc"},
		"alderpaving|":                 {"Alder Paving", "alder\u200b paving", "A\u0301lder Paving"},
		"alder|co ltd":                 {"Alder Co., Ltd.", "Alder & Company Limited"},
		"garcia|sl":                    {"García, S.L.", "GARCIA S. L. U.", "Garcia Sociedad Limitada"},
		"muller|gmbh & co kg":          {"Müller GmbH & Co. KG"},
		"strasse|gmbh":                 {"Straße GmbH", "STRASSE Gesellschaft mit beschränkter Haftung"},
		"lodz|sp z oo":                 {"Łódź Sp. z o.o.", "ŁÓDŹ SPÓŁKA Z OGRANICZONĄ ODPOWIEDZIALNOŚCIĄ"},
		"dupont|sarl":                  {"SARL Dupont", "S.A.R.L. DUPONT", "Dupont S.à r.l.", "SARL Dupont SARL"},
		"electrolux|ab":                {"AB Electrolux", "Aktiebolaget Electrolux", "Electrolux AB (publ)"},
		"absmith|":                     {"A.B. Smith"},
		"sasinstitute|inc":             {"SAS Institute Inc"},
		"dacia|srl":                    {"S.C. Dacia S.R.L.", "Dacia SRL"},
		"isik|as":                      {"IŞIK A.Ş.", "Işık Anonim Şirketi", "İŞİK AS"},
		"елочка|ооо":                   {"ООО «Ёлочка»", "Общество с ограниченной ответственностью \"ЕЛОЧКА\""},
		"οδοσ|αε":                      {"Οδός Α.Ε.", "ΟΔΟΣ ΑΕ"},
		"山田建設|株式会社":                    {"株式会社山田建設", "山田建設（株）", "㈱山田建設", "株式会社　山 田 建 設"},
		"ガス工業|有限会社":                    {"(有)ｶﾞｽ工業", "ガス工業有限会社"},
		"한국건설|주식회사":                    {"(주)한국건설", "한국건설 주식회사", "㈜한국건설"},
		"北京建工|有限公司":                    {"北京建工有限公司", "北京建工有限责任公司"},
		"ไทยก่อสร้าง|ltd":              {"บริษัท ไทยก่อสร้าง จำกัด", "บจก.ไทยก่อสร้าง"},
		"casa|":                        {"C.A.S.A.", "Casa"},
		"sa|":                          {"S.A."},
		"***|":                         {"***"},
		"|":                            {""},
		"lot1.2|":                      {"Lot 1-2", "LOT 1/2"},
		strings.Repeat("ab", 99) + "|": {strings.Repeat("a-b", 99)},
	} {
		for _, name := range names {
			if stem, form := NameKey(name); stem+"|"+form != want {
				t.Errorf("NameKey(%q) = %q, %q; want %q", name, stem, form, want)
			}
		}
	}
}

func TestSameFirm(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Alder Paving, Inc.", "ALDER PAVING", true},
		{"SAS Institute", "SAS Institute Inc", true},
		{"AB Smith", "A.B. Smith", true},
		{"3M Company", "3M Co.", true},
		{"A-1", "A-1", true},
		{"Alder Inc", "Alder LLC", false},
		{"Carsa", "Car S.A.", false},
		{"A-1", "A1", false},
		{"007", "7", false},
		{"", "", false},
		{"ガス工業", "カス工業", false},
		{"ก่อสร้าง", "กอสราง", false},
		{"कमल", "कमाल", false},
		{"Строй", "Строи", false},
		{"山田株式会社", "山田有限会社", false},
	} {
		if SameFirm(c.a, c.b) != c.want || SameFirm(c.b, c.a) != c.want {
			t.Errorf("SameFirm(%q, %q) is not %v", c.a, c.b, c.want)
		}
	}
}

func TestNoSpellingStandsForTwoLegalForms(t *testing.T) {
	for _, tables := range []string{formsAfter + formsEitherSide, formsBefore + formsEitherSide} {
		forms := map[string]string{}
		for line := range strings.Lines(tables) {
			for spelling, form := range foldForms(line) {
				if earlier, seen := forms[spelling]; seen && earlier != form {
					t.Errorf("%q stands for %q and for %q", spelling, earlier, form)
				}
				forms[spelling] = form
			}
		}
	}
}

func BenchmarkNameKey(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		NameKey("Interstate Sealant & Concrete, Inc.")
	}
}
