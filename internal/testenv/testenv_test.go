package testenv

import "testing"

// ending records the first way in which a test was ended.
type ending struct {
	testing.TB
	how string
}

func (e *ending) end(how string) {
	if e.how == "" {
		e.how = how
	}
}

func (e *ending) Fatalf(string, ...any) { e.end("fails") }
func (e *ending) Skipf(string, ...any)  { e.end("skips") }

func TestWhatIsMissingFailsOnlyAStrictRun(t *testing.T) {
	for _, c := range []struct{ strict, python, want string }{
		{"", "", "skips"}, {"1", "", "fails"}, {"1", "off", "skips"}, {"1", "python", ""},
	} {
		t.Setenv("BIDSCREEN_TEST_STRICT", c.strict)
		t.Setenv("BIDSCREEN_PYTHON", c.python)
		test := &ending{TB: t}
		Python(test)
		if test.how != c.want {
			t.Errorf("%+v: the test %s", c, test.how)
		}
	}
}
