package identity

import (
	"fmt"
	"strings"
)

// reasons words the last comparison. Words are quoted as they were compared, in lower case and without accents.
func (c *comparison) reasons() (reasons []string) {
	for _, change := range c.changes {
		reasons = append(reasons, change.String())
	}
	for _, extra := range [][]int32{c.restA, c.restB} {
		if len(extra) > 0 {
			reasons = append(reasons, "one name adds "+quote(c.spell(extra)))
		}
	}
	if c.reordered {
		reasons = append(reasons, "the words are in another order")
	}
	if len(reasons) == 0 && c.a.Stem != c.b.Stem {
		reasons = append(reasons, "the names have the same main words")
	}
	a, b := c.a.Form, c.b.Form
	switch {
	case a != b && a != "" && b != "":
		reasons = append(reasons, fmt.Sprintf("the legal forms differ: %s and %s", strings.ToUpper(a), strings.ToUpper(b)))
	case len(reasons) > 0:
	case a != b:
		reasons = append(reasons, "the names are equal but for the legal form, which one lacks")
	default:
		reasons = append(reasons, sameName(c.a.text, c.b.text))
	}
	return reasons
}

func (c change) String() string {
	shorter, longer := c.a, c.b
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	switch c.kind {
	case shortened:
		return fmt.Sprintf("%s may be short for %s", quote(shorter), quote(longer))
	case respaced:
		return fmt.Sprintf("%s and %s differ in spacing, and by one typo at most", quote(c.a), quote(c.b))
	default:
		return fmt.Sprintf("%s and %s may differ by a typo", quote(c.a), quote(c.b))
	}
}
