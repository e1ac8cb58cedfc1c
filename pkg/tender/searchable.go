package tender

// Searchable is a text as a search compares it. It is folded as a firm's name is, so "C.A. Hull" is "CA Hull", "Łódź" is
// "lodz" and "Straßenbau" is "strassenbau".
type Searchable struct {
	// Letters are the letters and digits, with nothing between words.
	Letters string
	breaks  []wordBreak
}

// NewSearchable folds a text.
func NewSearchable(text string) Searchable {
	var space foldSpace
	folded := space.fold(text)
	return Searchable{string(folded.letters), append([]wordBreak(nil), folded.breaks...)}
}

// Words counts the words. In a script without spaces, each character is one.
func (s Searchable) Words() int { return len(s.breaks) }

// From gives the letters from the start of a word to the end of the text. The first word is 0.
func (s Searchable) From(word int) string { return s.Letters[s.breaks[word].at:] }
