// Package terms finds similar short texts in any language and script, with no dictionary or stemmer.
//
// A text's terms are its words and their runs of four letters, so that inflections and compounds meet, and
// so do scripts that put no space between words. Chinese, Japanese and Korean are cut into pairs. Texts are
// compared by the cosine of their terms, each weighed by its rarity (TF-IDF with every count taken as 1).
package terms
