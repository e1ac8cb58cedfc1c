package index

// AfterNotice is the cursor of the notices that follow one in a list of Notices. A Page's own cursor holds the number of
// a row, which counts the entries of every kind, and so would tell a buyer when investigators have gained one.
func AfterNotice(e *Entry) string {
	return place{int64(e.Recommendation.Date), e.DateTie(), 0}.cursor()
}
