package tender

// Blank reports whether a text is empty, or is one of the ways of saying that a value is missing.
func Blank(text string) bool {
	if text == "NaN" || text == "nan" || text == "NaT" { // in other cases these are names
		return true
	}
	var lower [len("undefined")]byte
	if len(text) > len(lower) {
		return false
	}
	for i := range len(text) {
		lower[i] = text[i]
		if text[i] >= 'A' && text[i] <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(text)]) {
	case "", "-", "--", "–", "—", "?", ".", "na", "n/a", "n.a.", "#n/a", "<na>", `\n`, "null", "none", "nil", "tbd", "unknown", "undefined":
		return true
	}
	return false
}
