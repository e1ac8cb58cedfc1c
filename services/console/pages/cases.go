package pages

// CaseLink names a case that holds what a page is about.
type CaseLink struct{ Address, Title, Status string }
