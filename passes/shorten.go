package passes

// shorten keeps an error that quotes the user's text to one readable line.
func shorten(text string) string {
	if runes := []rune(text); len(runes) > 60 {
		return string(runes[:57]) + "..."
	}
	return text
}
