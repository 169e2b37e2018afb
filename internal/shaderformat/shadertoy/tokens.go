package shadertoy

import (
	"regexp"
	"strings"
)

// A token is a word, a number or one symbol of preprocessed GLSL.
type token struct {
	text       string
	start, end int // in bytes
}

var tokenOrDirective = regexp.MustCompile(`#.*|\w+|\S`)

// tokenize leaves out the directives that a preprocessor passes on, such as #line.
func tokenize(code string) (tokens []token) {
	for _, span := range tokenOrDirective.FindAllStringIndex(code, -1) {
		if code[span[0]] != '#' {
			tokens = append(tokens, token{code[span[0]:span[1]], span[0], span[1]})
		}
	}
	return tokens
}

func (t token) isName() bool {
	return t.text != "" && (t.text[0] == '_' || 'a' <= t.text[0]|0x20 && t.text[0]|0x20 <= 'z')
}

// A scanner walks through tokens. Past the last it yields empty ones, so broken code ends every loop.
type scanner struct {
	code   string
	tokens []token
	at     int
}

func (s *scanner) done() bool { return s.at >= len(s.tokens) }

func (s *scanner) peek() token {
	if s.done() {
		return token{start: len(s.code), end: len(s.code)}
	}
	return s.tokens[s.at]
}

func (s *scanner) next() token {
	t := s.peek()
	s.at++
	return t
}

// accept takes the next token if it is the given one.
func (s *scanner) accept(text string) bool {
	if s.peek().text != text {
		return false
	}
	s.at++
	return true
}

// skip takes the next token or, if that opens a bracket, all up to its partner. It returns the last that it took.
func (s *scanner) skip() token {
	for depth := 0; ; {
		t := s.next()
		switch t.text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth <= 0 || s.done() {
			return t
		}
	}
}

// skipUntil stops before the first of the symbols that is in no bracket.
func (s *scanner) skipUntil(marks string) {
	for !s.done() && !strings.Contains(marks, s.peek().text) {
		s.skip()
	}
}

// dimensions takes an array's sizes, such as [2][N + 1], and returns their text.
func (s *scanner) dimensions() string {
	start := s.peek().start
	end := start
	for s.peek().text == "[" {
		end = s.skip().end
	}
	return s.code[start:end]
}
